-- A shard is stored: mark it done, and charge its true cost and its bytes, in one step. The last one queues the job's
-- finish, and one that passes the account's quota fails the job.
--
-- Writes job:J, job:J:records, job:J:done, account:A, its ledger, counters and queue:Q:*, and deletes task:T.
--
-- A repeat finds no task.

local id, token, cost, bytes, record = unpack(ARGV)

local task, job = held(id, token)
if not task then
  return
end
delete_task(task)
settle(job, task.budget, tonumber(cost))
set_bytes(job, job.bytes + bytes)
redis.call('HSET', key('job', job.id, 'records'), task.index, record)
redis.call('SETBIT', key('job', job.id, 'done'), task.index, 1)
update(job, {done = job.done + 1, built = job.built + cost, store_fails = false})

local milliseconds = math.max(1, now - task.claimed_at)
count('milliseconds', milliseconds)
count('shards:' .. select(2, math.frexp(milliseconds - 1)), 1) -- up to 2^N milliseconds

local excess = over_quota(job.account)
if excess then
  local message = string.format('%s, so the job stopped after %d of %d shards', excess, job.done, job.total)
  fail_job(job, 'input', problem(message, '', 'delete other jobs or ask for a larger quota, and then retry it'))
elseif job.done == job.total then
  set_state(job, 'finishing')
  queue_free_task(job, 'finish')
else
  queue_shards(job, 0)
end

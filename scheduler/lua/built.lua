-- A shard is stored: mark it done, and charge its true cost and its bytes, in one step. The last of a stage queues the
-- next stage or the job's finish, and one that passes the account's quota fails the job.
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
update(job, {done = job.done + (task.index < job.total and 1 or 0), left = job.left - 1, paid = job.paid + 1,
  built = job.built + cost, store_fails = false})

local milliseconds = math.max(1, now - task.claimed_at)
count('milliseconds', milliseconds)
count('shards:' .. select(2, math.frexp(milliseconds - 1)), 1) -- up to 2^N milliseconds

if fail_over_quota(job) then
  return
elseif job.left == 0 then
  go_on(job)
else
  queue_shards(job, 0)
end

-- A shard is stored: mark it done and charge its true cost, in one step. The last one queues the job's finish.
--
-- Writes job:J, job:J:records, account:A, account:A:ledger and queue:Q:*, and deletes task:T.
--
-- A repeat finds no task.

local id, token, cost, record = unpack(ARGV)

local task, job = held(id, token)
if task then
  delete_task(task)
  settle(job, task.budget, tonumber(cost))
  redis.call('HSET', key('job', job.id, 'records'), task.index, record)
  update(job, {done = job.done + 1})
  if job.done == job.total then
    update(job, {state = 'finishing'})
    queue_free_task(job, 'finish')
  end
  offer_turn(job.account)
end

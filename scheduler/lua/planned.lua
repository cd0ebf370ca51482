-- A plan is stored: pin its engine version, and queue its shards for that version's workers.
--
-- Writes job:J, job:J:estimates, job:J:diagnostics and queue:Q:*, and deletes task:T.
--
-- A repeat finds no task.

local id, token, engine, queue, estimates, estimated, diagnostics = unpack(ARGV)

local task, job = held(id, token)
if task then
  delete_task(task)
  update(job, {state = 'running', engine = engine, queue = queue, total = #estimates / 4, estimated = estimated})
  redis.call('SET', key('job', job.id, 'estimates'), estimates)
  redis.call('SET', key('job', job.id, 'diagnostics'), diagnostics)
  queue_shards(job)
end

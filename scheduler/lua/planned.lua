-- A plan is stored: pin it and its engine version, and queue its shards for that version's workers.
--
-- Writes job:J, its estimates, regions, grammars and diagnostics, and queue:Q:*, and deletes task:T.
--
-- A repeat finds no task.

local id, token, engine, queue, plan, estimates, regions, estimated, grammars, diagnostics = unpack(ARGV)

local task, job = held(id, token)
if task then
  delete_task(task)
  update(job, {engine = engine, queue = queue, plan = plan, total = #estimates / 4, estimated = estimated,
    store_fails = false})
  set_state(job, 'running')
  redis.call('MSET', key('job', job.id, 'estimates'), estimates, key('job', job.id, 'regions'), regions,
    key('job', job.id, 'grammars'), grammars, key('job', job.id, 'diagnostics'), diagnostics)
  queue_shards(job, job.total)
end

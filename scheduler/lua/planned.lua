-- A plan is stored: pin it and its engine version, mark what it reuses as done, and queue its first stage that has
-- work for that version's workers. Reused shards cost no energy, but their bytes count against the quota.
--
-- Writes job:J, its estimates, regions, done, grammars and diagnostics, account:A and queue:Q:*, and deletes task:T.
--
-- A repeat finds no task.

local id, token, fields, bytes, estimates, regions, done, grammars, diagnostics = unpack(ARGV)

local task, job = held(id, token)
if not task then
  return
end
delete_task(task)
update(job, cjson.decode(fields))
update(job, {done = job.reused, store_fails = false})
set_state(job, 'running')
set_bytes(job, tonumber(bytes))
redis.call('MSET', key('job', job.id, 'estimates'), estimates, key('job', job.id, 'regions'), regions,
  key('job', job.id, 'done'), done, key('job', job.id, 'grammars'), grammars,
  key('job', job.id, 'diagnostics'), diagnostics)
if job.bytes == 0 or not fail_over_quota(job) then
  go_on(job)
end

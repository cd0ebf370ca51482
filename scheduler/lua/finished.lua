-- The manifest is stored: the job has succeeded.
--
-- Writes job:J and job:J:diagnostics, and deletes task:T and the job's per-shard keys.
--
-- A repeat finds no task.

local id, token, diagnostics = unpack(ARGV)

local task, job = held(id, token)
if task then
  redis.call('SET', key('job', job.id, 'diagnostics'), diagnostics)
  end_job(job, 'succeeded')
end

-- A worker has made an estimate.
--
-- Writes job:J and job:J:diagnostics, and deletes task:T and job:J:spec.
--
-- A repeat finds no task.

local id, token, queue, answer, diagnostics = unpack(ARGV)

local task, job = held(id, token)
if task then
  update(job, {answer = answer, engine_queue = queue})
  redis.call('SET', key('job', job.id, 'diagnostics'), diagnostics)
  end_job(job, 'succeeded')
end

-- One of an account's estimates, with the processes that would build its job; or nil.
--
-- Reads job:J, job:J:diagnostics and processes.

local job = fetch_job(ARGV[2])
if not job or not job.estimate or job.account ~= ARGV[1] then
  return nil
end
return cjson.encode({answer = job.answer, fault = job.fault, processes = processes(job.engine_queue or job.queue),
  diagnostics = redis.call('GET', key('job', job.id, 'diagnostics')) or '[]'})

-- One of an account's jobs, or nil.
--
-- Reads job:J, job:J:diagnostics, account:A, and what _budget.lua reads.
--
-- waiting_for_energy is worked out here and never stored: one refill would change it on all of an account's jobs.

local account_id, id = unpack(ARGV)

local job = fetch_job(id)
if not job or job.account ~= account_id then
  return nil
end
if job.state == 'running' and job.reserved == 0 then
  local account = fetch_account(account_id)
  local verdict, budget = decide(account, oldest_shard(job.queue, account_id))
  if verdict == 'refill' then
    job.state, job.resumes_at = 'waiting_for_energy', refilled_by(account, budget)
  end
end
job.diagnostics = redis.call('GET', key('job', id, 'diagnostics')) or '[]'
return cjson.encode(job)

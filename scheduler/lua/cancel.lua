-- Cancel one of an account's jobs. Shards that are done stay charged; those that are out are free.
--
-- Writes job:J and account:A, and deletes the job's tasks and per-shard keys.
--
-- A repeat finds the job ended.

local account_id, id = unpack(ARGV)

local job = fetch_job(id)
if job and job.account == account_id and not ENDED[job.state] then
  end_job(job, 'cancelled')
end

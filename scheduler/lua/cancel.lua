-- Cancel a job. Shards that are done stay charged; those that are out are free.
--
-- Writes job:J and account:A, and deletes the job's tasks.
--
-- A repeat finds the job ended.

local job = owned_job(ARGV[1], ARGV[2])
if job and not ENDED[job.state] then
  end_job(job, 'cancelled')
end

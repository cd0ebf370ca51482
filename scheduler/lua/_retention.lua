-- Shared: how long jobs are kept, and the end of their pins. The collector's own scripts are in retention/lua/.
--
-- retention             hash     job_ms (0 for ever), grace_ms, least_grace_ms: as the API last set them
-- discarded             zset     runs that their schedules have let go, by when they may be deleted
-- job:J:pins            set      the pool's paths that it has written or reused        (until it succeeds, or KEPT)
-- account:A:pinning     set      jobs whose pins a collection may not have seen
-- account:A:collector   string   the token of the collection under way, for a lease

table.insert(PER_SHARD, 'pins')

-- When a job will be deleted, or nil. `job_ms` stands in for the service's setting.
local function expires_at(job, job_ms)
  if not job.ended_at or schedule_keeps(job) then
    return nil
  end
  job_ms = job_ms or tonumber(redis.call('HGET', key('retention'), 'job_ms')) or 0
  return tonumber(redis.call('ZSCORE', key('discarded'), job.id)) or (job_ms > 0 and job.ended_at + job_ms or nil)
end

-- Whether a collector should delete a job: it has expired, or somebody's deletion of it broke off.
local function is_due(job, job_ms)
  return job.deleting ~= nil or (expires_at(job, job_ms) or math.huge) <= now
end

-- Once a job has succeeded, its manifest speaks for its files. A collection under way may have looked for that too
-- early, so then the pins stay until the collection ends.
local function release_pins(job)
  local pinning = key('account', job.account, 'pinning')
  if redis.call('EXISTS', key('account', job.account, 'collector')) == 1 then
    redis.call('SADD', pinning, job.id)
    return
  end
  redis.call('SREM', pinning, job.id)
  if job.state == 'succeeded' then
    redis.call('UNLINK', key('job', job.id, 'pins'))
  end
end

table.insert(on_end, release_pins)

-- Accept a job and queue its planning. Returns the job that stands for the request, or nil if the idempotency key
-- was used for another spec.
--
-- account:A:jobs                 zset   all of an account's jobs, oldest first
-- account:A:idempotency:SHA256   hash   job, spec (its SHA-256); kept for a day
-- Writes job:J, task:T and queue:Q:ready.
--
-- A repeat finds its job.

local id, account_id, queue, max_energy, idempotency, spec_digest = unpack(ARGV)

if idempotency ~= '' then
  local name = key('account', account_id, 'idempotency', idempotency)
  local earlier = redis.call('HMGET', name, 'job', 'spec')
  if earlier[1] then
    return earlier[2] == spec_digest and cjson.encode(earlier[1]) or nil
  end
  redis.call('HSET', name, 'job', id, 'spec', spec_digest)
  redis.call('PEXPIRE', name, 24 * HOUR)
end

if not fetch_job(id) then
  local job = {id = id, key = key('job', id)}
  update(job, {account = account_id, state = 'queued', order = serial(), queue = queue,
    max_energy = max_energy ~= '' and max_energy, total = 0, started = 0, done = 0, estimated = 0, reserved = 0,
    charged = 0, created_at = now})
  redis.call('ZADD', key('account', account_id, 'jobs'), job.order, id)
  queue_free_task(job, 'plan')
end
return cjson.encode(id)

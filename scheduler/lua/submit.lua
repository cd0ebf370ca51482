-- Accept a job and queue its planning. Returns the job that stands for the request, or why there is none.
--
-- jobs, account:A:jobs           zset   everybody's jobs and an account's, by the moment of their submission
-- account:A:idempotency:SHA256   hash   job, spec (its SHA-256); kept for a day
-- Writes job:J, task:T, account:A:active and queue:Q:*.
--
-- A repeat finds its job.

local id, account_id, queue, max_energy, idempotency, spec_digest, goal, summary = unpack(ARGV)

local request = key('account', account_id, 'idempotency', idempotency)
local earlier = redis.call('HMGET', request, 'job', 'spec')
if earlier[1] and fetch_job(earlier[1]) then
  return cjson.encode(earlier[2] == spec_digest and {job = earlier[1]} or {reused = true})
end

if not fetch_job(id) then
  if redis.call('HEXISTS', key('account', account_id), 'disabled') == 1 then
    return cjson.encode({disabled = true})
  end
  local excess = over_quota(account_id, 1)
  if excess then
    return cjson.encode({over_quota = excess})
  end
  local job = create_job(id, account_id, queue, {max_energy = max_energy ~= '' and max_energy, goal = goal,
    summary = summary})
  local order = moment()
  redis.call('ZADD', key('jobs'), order, id)
  redis.call('ZADD', key('account', account_id, 'jobs'), order, id)
  redis.call('SADD', key('account', account_id, 'active'), id)
  queue_free_task(job, 'plan')
  if idempotency ~= '' then
    redis.call('HSET', request, 'job', id, 'spec', spec_digest)
    redis.call('PEXPIRE', request, 24 * HOUR)
  end
end
return cjson.encode({job = id})

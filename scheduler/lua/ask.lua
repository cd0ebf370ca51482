-- Queue an estimate. Refuses if no worker would make it, or if the account has too many under way, since each holds
-- its spec in Redis.
--
-- Writes job:J, job:J:spec, asked, account:A:asked, task:T and queue:Q:*.
--
-- A repeat finds its estimate.

local id, account_id, queue, spec, most, force = unpack(ARGV)

if not fetch_job(id) then
  local asked = key('account', account_id, 'asked')
  if processes(queue) == 0 then
    return cjson.encode('no worker')
  elseif redis.call('SCARD', asked) >= tonumber(most) then
    return cjson.encode('too many')
  end
  redis.call('SADD', asked, id)
  redis.call('ZADD', key('asked'), now + ESTIMATE_KEPT, id)
  redis.call('SET', key('job', id, 'spec'), spec)
  queue_free_task(create_job(id, account_id, queue, {estimate = 1, force = force == '1' and 1}), 'estimate')
end
return cjson.encode('queued')

-- The account whose job a link leads to, or nil if the link, the job or the account is no longer good.
--
-- Reads job:J:links, job:J and account:A.

local job_id, digest = unpack(ARGV)

local text = redis.call('HGET', key('job', job_id, 'links'), digest)
if not text or (cjson.decode(text).expires_at or math.huge) <= now then
  return nil
end
local account_id, state = unpack(redis.call('HMGET', key('job', job_id), 'account', 'state'))
if state ~= 'succeeded' or redis.call('HEXISTS', key('account', account_id), 'disabled') == 1 then
  return nil
end
return cjson.encode(account_id)

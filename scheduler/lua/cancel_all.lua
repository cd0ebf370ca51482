-- Cancel a batch of an account's jobs. Returns how many are left.
--
-- Reads account:A:active, and writes what cancel.lua does.
--
-- A repeat is another batch.

local active = key('account', ARGV[1], 'active')
for _, id in ipairs(redis.call('SRANDMEMBER', active, 100)) do
  end_job(fetch_job(id), 'cancelled')
end
return cjson.encode(redis.call('SCARD', active))

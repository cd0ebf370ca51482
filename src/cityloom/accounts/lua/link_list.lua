-- A job's links that have not expired, in no order.
--
-- Reads job:J:links.

local live = {}
for _, text in ipairs(redis.call('HVALS', key('job', ARGV[1], 'links'))) do
  if (cjson.decode(text).expires_at or math.huge) > now then
    live[#live + 1] = text
  end
end
return '[' .. table.concat(live, ',') .. ']'

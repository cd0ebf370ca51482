-- The time, and a batch of the schedules that need a scheduler by then. The time is Redis's unless it is given.
--
-- Reads schedules:due and schedule:S.

local at, found = tonumber(ARGV[1]) or now, {}
for _, id in ipairs(redis.call('ZRANGEBYSCORE', key('schedules', 'due'), '-inf', at, 'LIMIT', 0, 50)) do
  local version, cron, zone, due = unpack(redis.call('HMGET', key('schedule', id), 'version', 'cron', 'zone', 'due'))
  table.insert(found, {id = id, version = version, cron = cron, zone = zone, due = tonumber(due) or false})
end
return cjson.encode({now = at, schedules = found})

-- The jobs at a schedule's address: the latest, and then those in their grace, last shown first.
--
-- Reads schedule:S and schedule:S:shown.

local schedule = owned_schedule(ARGV[1], ARGV[2])
if not schedule then
  return nil
end
local jobs = redis.call('ZREVRANGEBYSCORE', schedule.key .. ':shown', '+inf', '(' .. string.format('%d', now))
if schedule.latest then
  table.insert(jobs, 1, schedule.latest)
end
return cjson.encode(jobs)

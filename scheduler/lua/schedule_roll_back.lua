-- Move a schedule's address to a kept run: the one with this number, or else the one before the latest.
--
-- Writes schedule:S and its keys, and account:A:scheduled:SHA256.
--
-- A repeat finds its request, even if the address has moved on since.

local account_id, id, request, wanted = unpack(ARGV)

local schedule = owned_schedule(account_id, id)
if not schedule then
  return cjson.encode({refused = 'gone'})
end
local earlier, served = schedule_request(account_id, request)
if earlier then
  return '{}'
end
local jobs, highest, lowest = schedule.key .. ':jobs', wanted, wanted
if wanted == '' then
  highest, lowest = '(' .. (schedule.latest and redis.call('ZSCORE', jobs, schedule.latest) or 0), 0
end
for _, job_id in ipairs(redis.call('ZREVRANGEBYSCORE', jobs, highest, lowest)) do
  if is_kept(schedule, job_id) then
    publish(schedule, job_id)
    trim(schedule)
    served(1)
    return '{}'
  end
end
return cjson.encode({refused = 'not kept'})

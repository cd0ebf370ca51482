-- Have a run wait, at its owner's request. Returns its number, or nil if there is no such schedule.
--
-- Writes schedule:S, its history, schedules:* and account:A:scheduled:SHA256.
--
-- A repeat finds its request.

local account_id, id, request = unpack(ARGV)

local schedule = owned_schedule(account_id, id)
if not schedule then
  return nil
end
local number, served = schedule_request(account_id, request)
if not number then
  number = want_run(schedule, 'request', now)
  served(number)
  set_alarm(schedule)
end
return cjson.encode(tonumber(number))

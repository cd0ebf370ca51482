-- Pause a schedule, or resume it with the due time that its `version` gives. Returns false if that has changed.
--
-- Writes schedule:S, its history and schedules:*.
--
-- A repeat finds it so already.

local account_id, id, version, due = unpack(ARGV)

local schedule = owned_schedule(account_id, id)
if not schedule then
  return 'true'
elseif due == '' then
  update(schedule, {paused = 1, due = false})
  if schedule.waiting and fetch_run(schedule, schedule.waiting).trigger == 'cron' then
    note_run(schedule, schedule.waiting, {state = 'cancelled', ended_at = now})
    update(schedule, {waiting = false})
  end
elseif schedule.version ~= tonumber(version) then
  return 'false'
elseif schedule.paused then
  update(schedule, {paused = false, due = tonumber(due)})
end
set_alarm(schedule)
return 'true'

-- Claim a due time: have a run wait, and move on to the next due time. Returns whether this call did.
--
-- Writes schedule:S, its history and schedules:*.
--
-- A repeat, like another scheduler, finds that the due time has moved.

local id, version, due, following = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])

local schedule = fetch_schedule(id)
if not schedule or schedule.version ~= version or schedule.due ~= due then
  return 'false'
end
-- A change or a resumption that raced with a claim can have set the same time again.
if due > schedule.claimed then
  want_run(schedule, 'cron', due)
  update(schedule, {claimed = due})
end
update(schedule, {due = following, problem = false})
set_alarm(schedule)
return 'true'

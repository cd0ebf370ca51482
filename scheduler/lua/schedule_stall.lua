-- Put off a schedule that a scheduler could not handle, so that it holds up no other. It reads nothing that may be bad.
--
-- Writes schedule:S, schedules:due and schedules:failing.
--
-- A repeat does the same.

local id, again_at, message = unpack(ARGV)

if redis.call('EXISTS', key('schedule', id)) == 1 then
  redis.call('ZADD', key('schedules', 'due'), 'XX', again_at, id)
  note_problem(id, message)
else
  redis.call('ZREM', key('schedules', 'due'), id)
end

-- Delete a schedule with its address and its links. The jobs that it kept become ordinary ones.
--
-- Deletes schedule:S and its keys, and writes account:A:schedules and schedules:*.
--
-- A repeat finds no schedule.

local schedule = owned_schedule(ARGV[1], ARGV[2])
if schedule then
  for _, name in ipairs({'spec', 'uploads', 'history', 'jobs', 'shown', 'links'}) do
    redis.call('UNLINK', schedule.key .. ':' .. name)
  end
  for _, name in ipairs({'all', 'paused', 'failing'}) do
    redis.call('SREM', key('schedules', name), schedule.id)
  end
  redis.call('ZREM', key('schedules', 'due'), schedule.id)
  redis.call('ZREM', key('account', schedule.account, 'schedules'), schedule.id)
  redis.call('DEL', schedule.key)
end

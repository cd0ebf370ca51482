-- A heartbeat. Returns whether the token still holds the task.
--
-- Writes leases and task:T.
--
-- A repeat is another heartbeat.

local task = held(ARGV[1], ARGV[2])
if task then
  update(task, {excused = false})
  redis.call('ZADD', key('leases'), now + task.lease, task.id)
end
return cjson.encode(task ~= nil)

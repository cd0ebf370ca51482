-- A worker hands a task back, to be sent again after a pause that doubles up to one lease. A crash counts as an
-- attempt, and an outage does not. The task keeps its reservation, but no place in the window, where it would hold up
-- other accounts.
--
-- Writes task:T, job:J, leases and queue:Q:stuck:A; after the last attempt, what reject.lua writes.
--
-- A repeat finds its token stale.

local id, token, cause = unpack(ARGV)

local task, job = held(id, token)
if task and (cause ~= 'crash' or count_attempt(task, job)) then
  reissue(task)
  redis.call('ZADD', key('leases'), now + math.min(task.lease, 500 * 2 ^ task.postponed), id)
  redis.call('SADD', key('queue', task.queue, 'stuck', task.account), id)
  update(task, {postponed = task.postponed + 1, pausing = 1})
  count('retries:' .. cause, 1)
  if cause == 'store' then
    update(job, {store_fails = 1})
  end
end

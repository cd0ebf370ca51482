-- A worker hands a task back, to be sent again after a pause that doubles up to one lease. A crash counts as an
-- attempt, and an outage does not. The task keeps its reservation and takes a place in the window, so that an
-- outage does not draw in one shard after another.
--
-- Writes task:T, job:J, leases and queue:Q:window; after the last attempt, what reject.lua writes.
--
-- A repeat finds its token stale.

local id, token, cause = unpack(ARGV)

local task, job = held(id, token)
if task and (cause ~= 'crash' or count_attempt(task, job)) then
  reissue(task, now + math.min(task.lease, 500 * 2 ^ task.postponed))
  update(task, {postponed = task.postponed + 1})
  count('retries:' .. cause, 1)
  if cause == 'store' then
    update(job, {store_fails = 1})
  end
end

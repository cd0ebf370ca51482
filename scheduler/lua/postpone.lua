-- A worker hands a task back, to be sent again after a pause that doubles up to one lease. A crash counts as an
-- attempt, and an outage does not, but a store that has failed a task for a day fails its job. The task keeps its
-- reservation, but no place in the window, where it would hold up other accounts.
--
-- Writes task:T, job:J, leases and queue:Q:stuck:A; after the last attempt, what reject.lua writes.
--
-- A repeat finds its token stale.

local id, token, cause = unpack(ARGV)

local STORE_HOURS = 24

-- Returns whether the task may wait for the store again. The tries count too, in case the service itself was stopped.
local function count_refusal(task, job)
  update(task, {refused_at = task.refused_at or now})
  if now - task.refused_at < STORE_HOURS * HOUR or task.postponed < ATTEMPTS then
    return true
  end
  local message = string.format("the service's store has been down or has refused the files of %s for %d hours",
    name_of(task, job), STORE_HOURS)
  fail_job(job, 'service', problem(message, '', 'it was not charged: retry the job once the operator has mended that'))
  return false
end

local task, job = held(id, token)
if task and (cause ~= 'crash' or count_attempt(task, job)) and (cause ~= 'store' or count_refusal(task, job)) then
  reissue(task)
  redis.call('ZADD', key('leases'), now + math.min(task.lease, 500 * 2 ^ task.postponed), id)
  redis.call('SADD', key('queue', task.queue, 'stuck', task.account), id)
  update(task, {postponed = task.postponed + 1, pausing = 1})
  count('retries:' .. cause, 1)
  if cause == 'store' then
    update(job, {store_fails = 1})
  end
end

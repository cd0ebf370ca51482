-- Shared: which of an account's shards goes next, and with what reservation. Nothing here writes.
--
-- Reads queue:Q:jobs:A, job:J, job:J:estimates, job:J:overrun and task:T.

local function with_margin(estimate)
  return math.ceil(estimate * 1.25) + 5
end

-- An account's oldest waiting shard in a queue, or nil. `exceeded` is a budget that is known to be too small.
local function oldest_shard(queue, account_id)
  local job_id = first(key('queue', queue, 'jobs', account_id))
  if not job_id then
    return nil
  end
  local job = fetch_job(job_id)
  local task_id = first(key('job', job_id, 'overrun'))
  if task_id then
    local task = fetch_task(task_id)
    return {job = job, task = task, wanted = 2 * task.exceeded, exceeded = task.exceeded}
  end
  local packed = redis.call('GETRANGE', key('job', job_id, 'estimates'), 4 * job.started, 4 * job.started + 3)
  return {job = job, wanted = with_margin((struct.unpack('>I4', packed))), exceeded = 0}
end

-- What to do with a shard, and its budget:
--   'go'       reserve the budget and dispatch it
--   'settle'   wait for shards that are out: what they give back decides
--   'refill'   wait until the budget is available
--   'stop'     the job's max_energy cannot pay for it
-- A margin must not turn away a shard that can be paid for, so where waiting would bring no more, the shard gets
-- all that there is.
local function decide(account, shard)
  local job = shard.job
  local budget = math.min(shard.wanted, account.capacity)
  if job.max_energy and budget > job.max_energy - job.charged - job.reserved then
    if job.reserved > 0 then
      return 'settle'
    end
    budget = job.max_energy - job.charged
    if budget <= shard.exceeded then
      return 'stop'
    end
  end
  if budget <= account.available then
    return 'go', budget
  end
  if account.reserved > 0 and not refilled_by(account, budget) then
    return 'settle'
  end
  if account.refill_per_hour == 0 and account.available > shard.exceeded then
    return 'go', account.available
  end
  -- An estimate can be many times too high, so a first try waits only for what the job's shards have really cost.
  if shard.exceeded == 0 and job.done > 0 then
    budget = math.min(budget, with_margin(job.charged / job.done))
    if budget <= account.available then
      return 'go', account.available
    end
  end
  return 'refill', budget
end

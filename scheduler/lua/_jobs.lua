-- Shared: jobs, their tasks, and the queues that those wait in.
--
-- job:J               hash     account, state, order, queue, engine, max_energy, total, started, done, estimated,
--                              reserved, charged, fault, created_at, ended_at
-- job:J:diagnostics   string   a JSON list
-- job:J:estimates     string   four bytes a shard; those from `started` on have no task yet    (until the job ends)
-- job:J:tasks         set      the job's tasks                                                 (until the job ends)
-- job:J:overrun       zset     tasks that wait for a larger reservation, by index              (until the job ends)
-- job:J:records       hash     index → what the shard's build made                             (until the job ends)
-- task:T              hash     job, queue, step, index, budget, exceeded, attempts, postponed, token, lease,
--                              holder, excused. T is J:plan, J:finish or J:INDEX
-- leases              zset     dispatched tasks, by deadline
-- queues              set      the broker's queues: one for planning, and one per engine version
-- queue:Q:ready       zset     free tasks that wait for the window, in order
-- queue:Q:window      set      dispatched tasks that no worker holds
-- queue:Q:turns       zset     accounts that may have a shard to dispatch, in turn
-- queue:Q:jobs:A      zset     an account's jobs with shards to dispatch, oldest first
-- paced               zset     accounts that wait for their refill, by when it will do

local ATTEMPTS = 4
local ENDED = {succeeded = true, failed = true, cancelled = true}

local function fetch_job(id)
  return fetch('job', id, {'order', 'max_energy', 'total', 'started', 'done', 'estimated', 'reserved', 'charged',
    'created_at', 'ended_at'})
end

local function fetch_task(id)
  return fetch('task', id, {'index', 'budget', 'exceeded', 'attempts', 'postponed', 'lease'})
end

-- A task and its job, if `token` is the attempt that a worker now holds.
local function held(id, token)
  local task = fetch_task(id)
  if task and task.holder and task.token == token then
    return task, fetch_job(task.job)
  end
end

local function create_task(job, step, index)
  local id = job.id .. ':' .. (index or step)
  local task = {id = id, key = key('task', id)}
  update(task, {job = job.id, queue = job.queue, step = step, index = index or 0, budget = 0, exceeded = 0,
    attempts = 0, postponed = 0})
  redis.call('SADD', key('job', job.id, 'tasks'), id)
  return task
end

local function end_lease(task)
  redis.call('ZREM', key('leases'), task.id)
  redis.call('SREM', key('queue', task.queue, 'window'), task.id)
end

local function delete_task(task)
  end_lease(task)
  redis.call('ZREM', key('queue', task.queue, 'ready'), task.id)
  redis.call('SREM', key('job', task.job, 'tasks'), task.id)
  redis.call('DEL', task.key)
end

-- Put a task in the window under a new token, which makes every earlier one stale.
local function reissue(task, deadline)
  update(task, {token = string.format('%d-%d', now, serial()), holder = false, excused = false})
  redis.call('SADD', key('queue', task.queue, 'window'), task.id)
  redis.call('ZADD', key('leases'), deadline, task.id)
end

local function queue_free_task(job, step)
  redis.call('SADD', key('queues'), job.queue)
  redis.call('ZADD', key('queue', job.queue, 'ready'), serial(), create_task(job, step).id)
  wake_scheduler()
end

-- Have the scheduler look at an account again, because its energy or its shards have changed.
local function offer_turn(account_id)
  redis.call('ZREM', key('paced'), account_id)
  for _, queue in ipairs(redis.call('SMEMBERS', key('queues'))) do
    if redis.call('EXISTS', key('queue', queue, 'jobs', account_id)) == 1 then
      redis.call('ZADD', key('queue', queue, 'turns'), 'NX', serial(), account_id)
      wake_scheduler()
    end
  end
end

local function queue_shards(job)
  redis.call('SADD', key('queues'), job.queue)
  redis.call('ZADD', key('queue', job.queue, 'jobs', job.account), job.order, job.id)
  offer_turn(job.account)
end

-- Give back what a job has reserved, and drop everything that it keeps per shard.
local function end_job(job, state)
  for _, id in ipairs(redis.call('SMEMBERS', key('job', job.id, 'tasks'))) do
    delete_task(fetch_task(id))
  end
  settle(job, job.reserved, 0)
  close_entry(job)
  update(job, {state = state, ended_at = now})
  redis.call('UNLINK', key('job', job.id, 'estimates'), key('job', job.id, 'overrun'), key('job', job.id, 'records'))
  redis.call('ZREM', key('queue', job.queue, 'jobs', job.account), job.id)
  offer_turn(job.account)
  wake_scheduler()
end

local function fail_job(job, fault, diagnostics)
  update(job, {fault = fault})
  redis.call('SET', key('job', job.id, 'diagnostics'), diagnostics)
  end_job(job, 'failed')
end

local function problem(message, spec_key, hint)
  return cjson.encode({{severity = 'error', message = message, key = spec_key, hint = hint}})
end

local function fail_over_max_energy(job)
  local message = string.format('the job needs more than %d energy, and stopped after %d of %d shards',
    job.max_energy, job.done, job.total)
  fail_job(job, 'input', problem(message, 'max_energy', 'raise it, or ask for less'))
end

-- Count an attempt that ended without an answer. Returns whether the task may have another.
local function count_attempt(task, job)
  update(task, {attempts = task.attempts + 1})
  if task.attempts < ATTEMPTS then
    return true
  end
  local work = task.step == 'build' and string.format('shard %d', task.index) or 'the ' .. task.step .. ' step'
  local message = string.format('%s was tried %d times, and each time it crashed or its worker died', work, ATTEMPTS)
  fail_job(job, 'service', problem(message, '', "it was not charged, and the workers' logs say more"))
  return false
end

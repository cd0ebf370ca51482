-- Take a dispatched task. Returns it, or nil for a stale token, a duplicate message or another engine's job.
--
-- Writes task:T, leases, queue:Q:window and job:J.
--
-- `holder` is new for each message received, so a repeat succeeds again and a duplicate does not.

local id, token, holder, engine = unpack(ARGV)

local task = fetch_task(id)
if not task or task.token ~= token or (task.holder or holder) ~= holder then
  return nil
end
local job = fetch_job(task.job)
if job.engine and job.engine ~= engine then
  return nil
end
update(task, {holder = holder, claimed_at = now})
redis.call('SREM', key('queue', task.queue, 'window'), id)
redis.call('ZADD', key('leases'), now + task.lease, id)
if job.state == 'queued' then
  set_state(job, 'planning')
end
wake_scheduler()
return cjson.encode({id = id, token = token, account = job.account, job = job.id, step = task.step,
  index = task.index, region = task.region, budget = task.budget, plan = job.plan or '', reuse = job.reuse or '',
  force = job.force ~= nil, lease_seconds = task.lease / 1000})

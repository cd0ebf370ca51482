-- A shard needs more than its reservation. It waits for double, at no charge. If it has had all that it could
-- ever get, it is charged that, and its job fails.
--
-- Writes task:T, leases, job:J, job:J:overrun, account:A and queue:Q:*.
--
-- A repeat finds its token stale.

local task, job = held(ARGV[1], ARGV[2])
if not task then
  return
end
local capacity = ceiling(fetch_account(job.account))
if job.max_energy and task.budget >= job.max_energy - job.charged then
  settle(job, task.budget, task.budget)
  fail_over_max_energy(job)
elseif task.budget >= capacity then
  settle(job, task.budget, task.budget)
  local message = string.format("%s needs more than the account's capacity of %s energy",
    name_of(task, job), grouped(capacity))
  fail_job(job, 'input', problem(message, '', 'use a smaller output.region_size'))
else
  settle(job, task.budget, 0)
  end_lease(task)
  update(task, {exceeded = task.budget, budget = 0, token = false, holder = false})
  redis.call('ZADD', key('job', job.id, 'overrun'), task.index, task.id)
  count('retries:overrun', 1)
  queue_shards(job, 1)
end

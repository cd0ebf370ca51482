-- A page of jobs, newest first. It looks at no more than LOOKS jobs, so a page can be short and yet not the last.
--
-- Reads jobs or account:A:jobs, and what status.lua reads.

local account_id, newest, oldest, limit, goal = unpack(ARGV)
local LOOKS = 1000

local states = {}
for i = 6, #ARGV do
  states[ARGV[i]] = true
end

local function matching(id)
  local state, its_goal = unpack(redis.call('HMGET', key('job', id), 'state', 'goal'))
  local possible = not next(states) or states[state] or state == 'running' and states.waiting_for_energy
  local job = possible and (goal == '' or goal == its_goal) and describe(fetch_job(id))
  if job then
    job.expires_at = expires_at(job)
  end
  return job and (not next(states) or states[job.state]) and job
end

local index = account_id == '*' and key('jobs') or key('account', account_id, 'jobs')
local flat = redis.call('ZREVRANGEBYSCORE', index, newest, oldest, 'WITHSCORES', 'LIMIT', 0, LOOKS + 1)
local jobs = {}
for i = 1, #flat, 2 do
  if #jobs == tonumber(limit) or i > 2 * LOOKS then
    return cjson.encode({jobs = jobs, next = flat[i + 1]})
  end
  jobs[#jobs + 1] = matching(flat[i]) or nil
end
return cjson.encode({jobs = jobs})

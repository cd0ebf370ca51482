-- Delete an ended job, in two steps with the removal of its files between them: 'begin' bars a retry, and 'end' drops
-- its record and frees its bytes. Its entry in the ledger stays. Returns the job's state, or nil if there is no job.
--
-- Writes account:A, jobs and account:A:jobs, and deletes job:J and all its keys.
--
-- A repeat of 'end' finds no job.

local account_id, id, step = unpack(ARGV)

local job = owned_job(account_id, id)
if not job then
  return nil
end
if ENDED[job.state] and step == 'begin' then
  update(job, {deleting = 1})
elseif job.deleting then
  set_bytes(job, 0)
  count('jobs:' .. job.state, -1)
  redis.call('ZREM', key('jobs'), id)
  redis.call('ZREM', key('account', job.account, 'jobs'), id)
  for _, name in ipairs({'diagnostics', 'grammars', 'links', unpack(PER_SHARD)}) do
    redis.call('UNLINK', key('job', id, name))
  end
  redis.call('DEL', job.key)
end
return cjson.encode(job.state)

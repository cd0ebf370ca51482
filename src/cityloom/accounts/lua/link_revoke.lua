-- End one of a job's links, and say whether there was such a link. It stays, as an expired one, until the job gets a
-- new link, so that a repeat has the same answer.
--
-- Changes job:J:links.

local job_id, id = unpack(ARGV)

local links = key('job', job_id, 'links')
for _, digest in ipairs(redis.call('HKEYS', links)) do
  local link = cjson.decode(redis.call('HGET', links, digest))
  if link.id == id then
    link.expires_at = 0
    redis.call('HSET', links, digest, cjson.encode(link))
    return 'true'
  end
end
return 'false'

-- The teams that an account belongs to, as ID → name.
--
-- Reads account:A:teams and team:T.

local names = {}
for _, id in ipairs(redis.call('SMEMBERS', key('account', ARGV[1], 'teams'))) do
  names[id] = redis.call('HGET', key('team', id), 'name')
end
return cjson.encode(names)

-- Create an account with a full balance and one token. Returns whether the name is this account's.
--
-- usernames          hash   username in lower case → A
-- account:A          hash   see _energy.lua
-- account:A:tokens   set    the SHA-256 of each of its tokens
-- token:SHA256       hash   account, created_at
--
-- A repeat finds its own id under the name.

local id, username, capacity, refill_per_hour, digest = unpack(ARGV)

if redis.call('HSETNX', key('usernames'), string.lower(username), id) == 1 then
  redis.call('HSET', key('account', id), 'username', username, 'capacity', capacity,
    'refill_per_hour', refill_per_hour, 'available', capacity, 'reserved', 0, 'opening', capacity,
    'refilled_at', now, 'carry', 0, 'created_at', now)
  redis.call('HSET', key('token', digest), 'account', id, 'created_at', now)
  redis.call('SADD', key('account', id, 'tokens'), digest)
end
return cjson.encode(redis.call('HGET', key('usernames'), string.lower(username)) == id)

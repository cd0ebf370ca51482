-- The account that a token belongs to, or nil.
--
-- Reads token:SHA256 and account:A.

local id = redis.call('HGET', key('token', ARGV[1]), 'account')
if not id then
  return nil
end
return cjson.encode({id = id, username = redis.call('HGET', key('account', id), 'username')})

-- The id and the password's hash of the account with this name. Either may be missing.
--
-- Reads usernames and account:A.

local id = account_named(ARGV[1])
return cjson.encode({id = id or nil, password = id and redis.call('HGET', key('account', id), 'password') or nil})

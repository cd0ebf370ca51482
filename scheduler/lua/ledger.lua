-- An account's ledger, and its balance at the same instant.
--
-- Reads account:A and account:A:ledger.

local account = fetch_account(ARGV[1])
local flat, entries = redis.call('HGETALL', key('account', account.id, 'ledger')), {}
for i = 1, #flat, 2 do
  entries[flat[i]] = tonumber(flat[i + 1])
end
return cjson.encode({opening = account.opening, entries = entries, balance = account.available + account.reserved})

-- Add energy to an account, even beyond its capacity. Returns the grant that stands for the request, or why there is
-- none.
--
-- account:A:granted:SHA256   hash   name, amount, moment; kept for a day
-- Writes account:A, its ledger and queue:Q:*.
--
-- A repeat finds its request.

local account_id, id, amount, request_digest, most = unpack(ARGV)

local request = key('account', account_id, 'granted', request_digest)
if redis.call('EXISTS', request) == 0 then
  local account, entry = fetch_account(account_id), 'grant:' .. id
  if account.available + account.reserved + amount > tonumber(most) then
    return cjson.encode({too_much = true})
  end
  account.available = account.available + amount
  save_account(account)
  enter(account_id, entry, tonumber(amount))
  redis.call('HSET', request, 'name', entry, 'amount', amount,
    'moment', redis.call('ZSCORE', key('account', account_id, 'entries'), entry))
  redis.call('PEXPIRE', request, 24 * HOUR)
  close_entry(account_id, entry)
  energy_changed(account_id)
end
local name, granted, at = unpack(redis.call('HMGET', request, 'name', 'amount', 'moment'))
return cjson.encode({name = name, amount = granted, moment = at})

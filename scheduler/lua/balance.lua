-- An account's energy now.
--
-- Reads account:A.

local account = fetch_account(ARGV[1])
return cjson.encode({available = account.available, reserved = account.reserved, capacity = account.capacity,
  refill_per_hour = account.refill_per_hour})

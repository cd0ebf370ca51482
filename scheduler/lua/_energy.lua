-- Shared: balances and the ledger. Always, available + reserved = opening + the ledger's entries.
--
-- account:A           hash   username, capacity, refill_per_hour, available, reserved, opening, created_at,
--                            refilled_at, carry (the refill's remainder, in energy × milliseconds per hour)
-- account:A:ledger    hash   "job:J" → what the job has added to the balance, a negative number
-- account:A:closed    list   the entries that can no longer change, oldest first

local HOUR = 3600000
local CLOSED_ENTRIES = 1000

-- An account, refilled up to now. Only `save_account` writes that down, so looking changes nothing.
local function fetch_account(id)
  local account = fetch('account', id,
    {'capacity', 'refill_per_hour', 'available', 'reserved', 'opening', 'refilled_at', 'carry'})
  local room = math.max(0, account.capacity - account.available - account.reserved)
  local earned = math.max(0, now - account.refilled_at) * account.refill_per_hour + account.carry
  local refill = math.min(room, math.floor(earned / HOUR))
  account.carry = refill < room and math.fmod(earned, HOUR) or 0
  account.available = account.available + refill
  account.opening = account.opening + refill
  account.refilled_at = math.max(now, account.refilled_at)
  return account
end

local function save_account(account)
  redis.call('HSET', account.key, 'available', account.available, 'reserved', account.reserved,
    'opening', account.opening, 'refilled_at', account.refilled_at, 'carry', account.carry)
end

-- When the refill will have made `amount` available, or nil if it never will by itself.
local function refilled_by(account, amount)
  if account.refill_per_hour == 0 or amount + account.reserved > account.capacity then
    return nil
  end
  return account.refilled_at
    + math.ceil(((amount - account.available) * HOUR - account.carry) / account.refill_per_hour)
end

local function reserve(account, job, amount)
  account.available = account.available - amount
  account.reserved = account.reserved + amount
  save_account(account)
  update(job, {reserved = job.reserved + amount})
end

-- End a reservation: `cost` of it is charged, and the rest is given back.
local function settle(job, reservation, cost)
  cost = math.min(cost, reservation)
  local account = fetch_account(job.account)
  account.reserved = account.reserved - reservation
  account.available = account.available + reservation - cost
  save_account(account)
  update(job, {reserved = job.reserved - reservation, charged = job.charged + cost})
  if cost > 0 then
    redis.call('HSET', key('account', job.account, 'ledger'), 'job:' .. job.id, -job.charged)
  end
end

-- Mark an ended job's entry as final, and fold the oldest such entry into the opening balance.
local function close_entry(job)
  local ledger, closed = key('account', job.account, 'ledger'), key('account', job.account, 'closed')
  if job.charged > 0 and redis.call('RPUSH', closed, 'job:' .. job.id) > CLOSED_ENTRIES then
    local oldest = redis.call('LPOP', closed)
    redis.call('HINCRBY', key('account', job.account), 'opening', redis.call('HGET', ledger, oldest))
    redis.call('HDEL', ledger, oldest)
  end
end

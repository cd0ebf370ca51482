-- What an operator watches.
--
-- counters   hash   jobs:STATE, unfinished:ENGINE, retries:CAUSE, charged, reserved, milliseconds (of all shards),
--                   shards:N (those that took over 2^(N-1) milliseconds, and up to 2^N)
-- Reads counters, waiting, queues, queue:Q:window, paced, workers and worker:W.

local depth, workers = {}, {}
for _, queue in ipairs(redis.call('SMEMBERS', key('queues'))) do
  depth[queue] = (redis.call('HGET', key('waiting'), queue) or 0) + redis.call('SCARD', key('queue', queue, 'window'))
end
for _, id in ipairs(redis.call('ZRANGEBYSCORE', key('workers'), now, '+inf')) do
  table.insert(workers, redis.call('HMGET', key('worker', id), 'engine', 'concurrency'))
end
return cjson.encode({depth = depth, workers = workers, paced = redis.call('ZCARD', key('paced')),
  counters = redis.call('HGETALL', key('counters'))})

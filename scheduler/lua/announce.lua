-- A worker is alive.
--
-- Writes workers, worker:W and processes.
--
-- A repeat replaces what the first one wrote.

local id, engine, concurrency, plan_queue, engine_queue, term = unpack(ARGV)

if not redis.call('ZSCORE', key('workers'), id) then
  wake_scheduler()
end
forget_worker(id)
redis.call('HSET', key('worker', id), 'engine', engine, 'concurrency', concurrency, 'plan_queue', plan_queue,
  'engine_queue', engine_queue)
redis.call('HINCRBY', key('processes'), plan_queue, concurrency)
redis.call('HINCRBY', key('processes'), engine_queue, concurrency)
redis.call('ZADD', key('workers'), now + term, id)

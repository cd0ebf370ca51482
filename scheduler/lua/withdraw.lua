-- A worker takes no more tasks.
--
-- Writes workers, worker:W and processes.
--
-- A repeat finds no worker.

forget_worker(ARGV[1])

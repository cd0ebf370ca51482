"""Jobs, leases and energy. The state is in Redis, and only the scripts in lua/ change it."""

"""Speed, memory and energy, measured on one core: `python -m benchmarks.run`."""

"""Expiring jobs, and collecting the files that nothing refers to. docs/retention.md says why that is safe."""

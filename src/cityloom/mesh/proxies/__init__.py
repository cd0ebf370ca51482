"""What stands in for a shard's geometry in an engine: colliders and occluders."""

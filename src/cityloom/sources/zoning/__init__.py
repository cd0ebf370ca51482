"""What `[zoning]` wants where. `zones.Zones` is what a source asks."""

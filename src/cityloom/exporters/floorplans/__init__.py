"""Floor plans of furnished buildings: a picture, JSON and rasters. docs/floor-plans.md has the formats."""

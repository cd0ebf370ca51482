"""Floor plans of furnished buildings: a picture, JSON and rasters. docs/floorplans.md has the formats."""

"""Streets and ground for any source that can draw a map. docs/architecture.md follows the data through it."""

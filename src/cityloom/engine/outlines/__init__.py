"""Shapes that do not fill their boxes. `overlays` is imported late, since it needs shapely, which is slow to load."""

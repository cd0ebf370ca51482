"""Terrain files as heights above the sea. `heights` is the way in, and `geoid` relates the sea to the ellipsoid."""

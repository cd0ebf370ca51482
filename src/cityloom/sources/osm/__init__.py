"""A real town, from an OpenStreetMap extract: its buildings as footprints, and the rest as a map for the ground."""

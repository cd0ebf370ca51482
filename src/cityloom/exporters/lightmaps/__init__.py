"""A second set of UVs for baked light: `charts` lays a mesh's triangles flat, `packing` puts those in a square."""

"""A parse tree in, meshes under the vertex limit out.

`splitting` cuts primitives that are over the limit, `packing` gives each leaf a mesh, `vertices` stretches the
primitives over their leaves, and `combine` runs the three in that order. `scene` adds users' models and markers.
"""

"""Floor plans and furniture placement, for many buildings or rooms at once.

`planner` runs the steps. A building's `shells` give its distinct floors, and its `wings` their axes. A `lattice`
cuts each floor into `cells` that the agent fits in. The `layout` gives those to rooms: first the stairs, then
`strips` along the windows, `plots` and `corridors`, and last the `carving` of each home. `outlines`, `doors`, `bays`
and `walls` turn cells into metres, and `floorspace` reserves a lane to every door. `placement` and `rows` then find
places for furniture that leave every lane free.
"""

"""Floor plans and furniture placement, for many buildings or rooms at once.

`planner` runs the steps. A building's `shells` give its distinct floors, and its `wings` their axes. A `lattice`
cuts each floor into `cells` that the agent fits in. A `layout` gives those to rooms: first the stairs, then in `blocks`
the `dealing` of plots and the `corridors`, and last the `carving` of each home. `finishing` turns cells into metres,
with a lane to every door. `placement` and `rows` then find places for furniture that leave every lane free.
"""

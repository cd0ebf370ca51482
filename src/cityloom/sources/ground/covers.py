"""What can cover the ground."""

#: The height of all else above a carriageway beside it.
KERB = 0.15
#: The kinds of a map's areas, each with the kind of feature that it becomes. One that comes first lies on top.
AREAS = {
    "pier": "square",
    "pool": "water",
    "lake": "water",
    "river": "water",
    "sea": "water",
    "stream": "water",
    "pitch": "pitch",
    "playground": "playground",
    "car_park": "car_park",
    "square": "square",
    "sand": "sand",
    "grass": "grass",
    "scrub": "scrub",
    "wood": "wood",
    "park": "park",
    "field": "field",
    "yard": "yard",
}
#: The features that lie at a road's level, and not a kerb higher.
LOW = ("carriageway", "car_park")
#: Those that keep their height over a shallow tunnel.
LAID = ("carriageway", "railway", "pavement", "path", "steps", "car_park", "plot", "water")
#: Those whose edge is a kerb, and not a bank of earth.
PAVED = (
    "pavement",
    "path",
    "steps",
    "square",
    "yard",
    "railway",
    "bridge",
    "tunnel",
    "plot",
    "carriageway",
    "car_park",
)

"""A cell of real ground, and the surfaces in it that are only drawn."""

from cityloom.library._faces import LIFT, upright, walls
from cityloom.library._ground_palette import (
    BALLAST,
    CROPS,
    EARTH,
    FLAGS,
    HARDSTANDING,
    LAWN,
    POOL,
    ROADS,
    ROUGH_GRASS,
    SAND,
    STONE_WALL,
    WALKS,
    WATER,
)
from cityloom.library._palette import ASPHALT, CONCRETE, GLASS
from cityloom.rules import Shape, rel, rule


@rule("Ground")
def cell(s: Shape) -> None:
    """A square of real ground. It asks for a goal on each of its features."""
    for land in ("terrain", "grass", "field", "sand", "yard", "plot", "bank"):
        s.features(land, "Terrain")
    s.features("water", "Water")
    s.features("park", "Park")
    s.features("wood", "Wood")
    s.features("scrub", "Scrub")
    s.features("pitch", "Pitch")
    s.features("playground", "Playground")
    s.features("car_park", "Car park")
    s.features("carriageway", "Carriageway")
    for walk in ("pavement", "path", "steps", "square"):
        s.features(walk, "Footway")
    s.features("railway", "Railway")
    s.features("kerb", "Kerb")
    s.features("plinth", "Plinth")
    s.features("basement", "Lower storeys")
    s.features("wall", "Retaining wall")
    s.features("bridge", "Bridge")
    s.features("pier", "Pier")
    s.features("tunnel", "Tunnel")
    s.features("road", "Road")
    s.features("crossing", "Crossing")
    s.features("footpath", "Footpath")
    s.features("flight", "Steps")
    s.features("track", "Rails")
    s.features("tree", "Mapped tree")
    s.features("lamp", "Mapped lamp")


@rule("Terrain")
def terrain(s: Shape, kind: str = "", surface: str = "") -> None:
    """Open land: grass, a field, sand or a yard, the ground under buildings and lots, and banks of earth."""
    covers = {"grass": LAWN, "sand": SAND, "yard": HARDSTANDING, "plot": HARDSTANDING, "bank": EARTH}
    if kind == "plot" and surface != "":
        kind = "grass" if surface == "grass" else "yard"
    s.fill(s.choice(CROPS) if kind == "field" else covers[kind] if kind in covers else ROUGH_GRASS)


@rule("Water")
def water(s: Shape, kind: str = "") -> None:
    """The sea, a river, a stream, a lake or a pool."""
    s.fill(POOL if kind == "pool" else WATER)


@rule("Carriageway")
def carriageway(s: Shape, surface: str = "") -> None:
    """All of a cell's roads that have one surface, joined at their junctions."""
    s.fill(ROADS[surface] if surface in ROADS else ASPHALT)


@rule("Footway")
def footway(s: Shape, surface: str = "") -> None:
    """Pavements, paths, cycleways and squares."""
    s.fill(WALKS[surface] if surface in WALKS else FLAGS)


@rule("Railway")
def railway(s: Shape) -> None:
    """The bed of a railway."""
    s.fill(BALLAST)


@rule("Kerb")
def kerb(s: Shape) -> None:
    """The faces of a cell's kerbs."""
    s.fill(CONCRETE)


@rule("Plinth")
def plinth(s: Shape) -> None:
    """The walls from the ground up to the buildings that stand above it."""
    s.fill(STONE_WALL)


@rule("Lower storeys")
def lower_storeys(s: Shape) -> None:
    """The windows in one bay of a high plinth."""
    for storey in upright(s).move(z=2 * LIFT).repeat("y", 3):
        storey.resize(x=rel(0.45), y=1.5).move(y=0.9).goal("_Low window", collision="none")


@rule("_Low window")
def low_window(s: Shape) -> None:
    s.fill(GLASS)


@rule("Retaining wall")
def retaining_wall(s: Shape) -> None:
    """Quays, abutments, portals, and ground that is too steep to stand by itself."""
    s.fill(STONE_WALL)


@rule("Bridge")
def bridge(s: Shape) -> None:
    """The parapets, the sides and the underside of a deck."""
    s.fill(CONCRETE)


@rule("Pier")
def pier(s: Shape) -> None:
    """A bridge's support."""
    walls(s.extrude(s.size.y or 5), CONCRETE)


@rule("Tunnel")
def tunnel(s: Shape) -> None:
    """A tunnel's walls and its ceiling."""
    s.fill(CONCRETE)

"""The grammar that a spec's `[models]` stands for. It ranks below the job's own grammars, and above the library."""

from pathlib import PurePosixPath

from cityloom.base.diagnostics import Diagnostic
from cityloom.spec.tables import MODELS_GRAMMAR, Grammar, ModelFile, Models

NAME = MODELS_GRAMMAR

# A tile is square, so one that is so in x and y has its heights in z. Then so have the kit's other files of
# that format, unless they plainly stand on y = 0.
_READING = """
def is_square(x, z, within):
    return abs(x - z) < within * max(x, z)

def is_on_edge(path, unit):
    x, y, z = model(path, [], unit, "auto").size
    if is_square(x, z, 0.01):
        return False
    ground = model(path, [], unit, "z").tile_size
    return is_square(ground.x, ground.z, 0.01) or (2 * z < min(x, y) and is_square(x, y, 0.25))

def stands_on_y(piece):
    return abs(piece.corner.y) <= 0.02 * piece.size.y and piece.corner.z < -0.25 * piece.size.z

def up_of(path, unit, is_tile, may_be_z):
    piece = model(path, [], unit, "auto")
    return "z" if (is_tile and is_on_edge(path, unit)) or (may_be_z and not stands_on_y(piece)) else "auto"
"""
# A kit has one unit, which few files state. Tiles of at most 12 across, or of ten times their size in the city, are not
# in metres. The buildings are in the same unit if most are too small, or too large, to be in metres themselves.
_KIT = """
def width_of(piece):
    return max(piece.size.x, piece.size.z)

def follows_kit(building):
    return KIT_HAS_UNIT or not building.has_unit

LOT = material("lot", color="#8f8c85")
FOLLOWERS = [building for building, _ in Small + Big if follows_kit(building)]

def mostly_within(width):
    return 2 * sum(width_of(building) <= width for building in FOLLOWERS) >= len(FOLLOWERS)
"""
_TILES = """
TILE = max(TILES[0].tile_size.x, TILES[0].tile_size.z)
ARE_MINIATURES = TILE <= 12 and mostly_within(max(2.5, TILE if TILE <= 5 else 0))
MAY_BE_MINIATURES = TILE <= 12 and len(FOLLOWERS) > 0 and mostly_within(TILE)
ARE_GIANTS = not mostly_within(60)

@rule("Tile")
def tile(s, big_share, border_south, border_east, border_north, border_west, district=""):
    borders = (border_south, border_east, border_north, border_west)
    # The side to face: of a corner's two, the one that has the other on its right.
    front = sum(side for side in range(4) if borders[side] and not borders[side - 1])
    ground = TILES[sum(borders)]
    scale = s.size.x / max(ground.tile_size.x, ground.tile_size.z)
    s.turn(front).move(y=ground.corner.y * scale).place(ground, "tile")
    for side in range(4):
        if borders[side]:
            s.turn(side).strip("front", 0.01 * s.size.x).mark("Border wall")

    is_small, is_large = TILE <= min(12, s.size.x / 2), TILE >= 10 * s.size.x
    shares_scale = (is_small and ARE_MINIATURES) or (is_large and ARE_GIANTS)
    if SCALE is None and is_small and MAY_BE_MINIATURES and not shares_scale:
        s.warn(DOUBT)
    height = GROUND
    if GROUND is None:
        height = ground.surface * scale if is_small or is_large else 0
    plot = s.inset(MARGIN).move(y=height)
    kit_scale = s.size.x / TILE if shares_scale else 1
    if district == "park":
        plot.mark("Park")
    elif s.chance(big_share):
        plot.turn(s.randint(0, 3)).goal("Big building", kit_scale=kit_scale)
    else:
        north, south = plot.split("z", flex(), flex())
        for row in (south, north.turn(2)):
            for lot in row.split("x", flex(), flex()):
                lot.goal("Small building", kit_scale=kit_scale)
"""
_BUILDINGS = """
@rule("{size} building")
def {size}_building(lot, kit_scale=0, district=None):
    chosen, name = lot.choice({size}, {weights!r})
    scale = SCALE or (kit_scale if follows_kit(chosen) else 1)
    if scale == 0:  # with no tile model to go by, the widest of a kit of miniatures fills its lot
        filling = min(lot.size.x, lot.size.z) / max({size}_WIDEST, 0.001)
        scale = filling if {size}_ARE_MINIATURES and filling >= 4 else 1
    width, height, depth = [side * scale for side in chosen.size]
    if not chosen.has_unit:
        if max(width, depth) > 4 * max(lot.size.x, lot.size.z):
            lot.warn(name + " is over four times as wide as its lot, and is shrunk to fit" + GIVE_UNIT)
        elif max(width, height, depth) < 1:
            lot.warn(name + " comes out less than 1 m long" + GIVE_UNIT)
    if width <= lot.size.x and depth <= lot.size.z:
        lot.resize(width, height, depth).place(chosen, "inside")
    else:
        lot.place(chosen, "inside")
    if district is not None:  # the library's tile leaves a lot's ground to what stands on it
        lot.fill(LOT)

{size}_WIDEST = max(width_of(building) if follows_kit(building) else 0 for building, _ in {size})
{size}_ARE_MINIATURES = mostly_within(2)
"""
_DOUBT = (
    "the tile models are enlarged, but the buildings are taken to be in metres: "
    "set models.scale to tile_size divided by a tile model's width if they are one kit, and otherwise to 1"
)
_GIVE_UNIT = ': give its entry in [models] a unit, such as unit = "cm", or unit = "m" if that is right'


def models_grammar(models: Models) -> Grammar:
    lines = [
        "from cityloom.rules import flex, material, model, rule",
        f"SCALE, GIVE_UNIT = {models.scale!r}, {_GIVE_UNIT!r}",
    ]
    if models.plain and models.edge and models.corner:
        tiles = (_model(file, models.plain, is_tile=True) for file in (models.plain, models.edge, models.corner))
        lines += [_READING, f"KIT_UP = {_up(models.plain, 'True, False')}", f"TILES = [{', '.join(tiles)}]"]
        lines += [f"MARGIN, GROUND, DOUBT = {models.margin!r}, {models.ground!r}, {_DOUBT!r}"]
    lines += ["KIT_HAS_UNIT = " + ("TILES[0].has_unit" if models.plain else "False")]
    lists = {"Small": models.small, "Big": models.big}
    for size, files in lists.items():
        entries = (f"({_model(file, models.plain, is_tile=False)}, {repr(file.path)!r})" for file in files)
        lines += [f"{size} = [{', '.join(entries)}]"]
    lines += [_KIT, _TILES] if models.plain else [_KIT]
    for size, files in lists.items():
        if files:
            lines += [_BUILDINGS.format(size=size, weights=[file.weight for file in files])]
    return Grammar.model_construct(name=NAME, source="\n".join(lines))


def _model(file: ModelFile, plain: ModelFile | None, is_tile: bool) -> str:
    """The call that reads a file, in a kit with this plain tile."""
    is_alike = plain is not None and _format(file) == _format(plain)
    up = _up(file, f"{is_tile}, {is_alike} and KIT_UP == 'z'") if is_tile or is_alike else repr(file.up)
    return f"model({file.path!r}, {file.simpler!r}, {file.unit!r}, {up})"


def _up(file: ModelFile, arguments: str) -> str:
    return f"up_of({file.path!r}, {file.unit!r}, {arguments})" if file.up == "auto" else repr(file.up)


def _format(file: ModelFile) -> str:
    return PurePosixPath(file.path).suffix.lower()


def in_the_spec(found: Diagnostic) -> Diagnostic:
    """Users never see the grammar that stands for `[models]`, so its faults are that table's."""
    return Diagnostic(found.severity, found.message, key="models", hint=found.hint) if found.file == NAME else found

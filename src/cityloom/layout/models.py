"""The grammar that a spec's `[models]` stands for. It ranks below the job's own grammars, and above the library."""

from cityloom.spec import MODELS_GRAMMAR, Grammar, ModelFile, Models

NAME = MODELS_GRAMMAR

_TILES = """
@rule("Tile")
def tile(s, big_share, border_south, border_east, border_north, border_west):
    borders = (border_south, border_east, border_north, border_west)
    # The side to face: of a corner's two, the one that has the other on its right.
    front = sum(side for side in range(4) if borders[side] and not borders[side - 1])
    ground = TILES[sum(borders)]
    scale = s.size.x / max(ground.size.x, ground.size.z)
    s.turn(front).move(y=ground.corner.y * scale).place(ground, "stretch")
    for side in range(4):
        if borders[side]:
            s.turn(side).strip("front", 0.01 * s.size.x).mark("Border wall")

    plot = s.inset(MARGIN).move(y=GROUND)
    if s.chance(big_share):
        plot.turn(s.randint(0, 3)).goal("Big building")
    else:
        north, south = plot.split("z", flex(), flex())
        for row in (south, north.turn(2)):
            for lot in row.split("x", flex(), flex()):
                lot.goal("Small building")
"""
_BUILDINGS = """
@rule("{size} building")
def {size}_building(lot):
    chosen = lot.choice({size}, {weights!r})
    fits = chosen.size.x <= lot.size.x and chosen.size.z <= lot.size.z
    if fits:
        (x, y, z), (width, _, depth) = chosen.corner, chosen.size
        lot.move(-x - width / 2, -y, -z - depth / 2).place(chosen, "own")
    else:
        lot.place(chosen, "inside")
"""


def models_grammar(models: Models) -> Grammar:
    lines = ["from cityloom.rules import flex, model, rule"]
    if models.plain and models.edge and models.corner:
        lines += [_constant("TILES", [models.plain, models.edge, models.corner]), _TILES]
        lines += [f"MARGIN, GROUND = {models.margin!r}, {models.ground!r}"]
    for size, files in (("Small", models.small), ("Big", models.big)):
        if files:
            lines += [_constant(size, files), _BUILDINGS.format(size=size, weights=[file.weight for file in files])]
    return Grammar.model_construct(name=NAME, source="\n".join(lines))


def _constant(name: str, files: list[ModelFile]) -> str:
    return f"{name} = [" + "".join(f"model({file.path!r}, {file.simpler!r}), " for file in files) + "]"

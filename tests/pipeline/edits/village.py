"""A small city of huts for edits to change, and ways to compare it with the city that had none."""

import cityloom
from cityloom.base.errors import InputError
from tests.pipeline.cities import city, grammar

#: Two plots a tile, each with a hut. Huts are copies of prototypes, and `Plot` does not read the `tone` that it sets.
HUTS = grammar("""
    @rule("Block")
    def block(s, col=0):
        for lot in s.repeat("x", 30):
            lot.goal("Plot", quarter="west" if col == 0 else "east", side=lot.index)

    @rule("Plot")
    def plot(s):
        s.resize(10, 0, 10).extrude(4).goal("Hut", role="building", tone="red")
        s.strip("front", 2).mark("Gate", luck=s.uniform(0, 1))

    @rule("Hut", variants=2)
    def hut(s, tone="red", rise=1):
        s.fill(RED if tone == "red" else BLUE)
        s.top().extrude(rise).goal("Loft")

    @rule("Loft")
    def loft(s):
        s.fill(GREEN)
        s.top().mark("Light", luck=s.uniform(0, 1))

    @rule("Orchard")
    def orchard(s, quarter="nowhere"):
        s.mark("Apple", grown_in=quarter)
        s.resize(4, 0, 4).extrude(2).goal("Hut")
""")


def village(*edits, source=HUTS, width=3, region_size=60, attach=(), **output):
    spec = city(width, 1, source, region_size=region_size, **output)
    return spec | {"edit": list(edits), "attach": list(attach)}


def run(spec, out):
    return cityloom.generate(spec, out, workers=1)


def nodes(out, *names, **filters):
    """By id, from west to east."""
    found = cityloom.open_result(out).nodes(names, **filters)
    return {node["id"]: node for node in sorted(found, key=lambda node: node["origin"][0])}


def differing(before, after):
    return {one for one in before.keys() | after.keys() if before.get(one) != after.get(one)}


def subtree(all_nodes, top):
    found = {top}
    while more := {one for one, node in all_nodes.items() if node["parent"] in found} - found:
        found |= more
    return found


def rebuilt(manifest):
    return [shard.region[0] for shard in manifest.shards if not shard.reused]


def told(diagnostics):
    return [(found.severity, found.key) for found in diagnostics if found.key.startswith(("edit", "attach"))]


def refusal(spec, out):
    try:
        run(spec, out)
    except InputError as error:
        return error.diagnostics[0]
    raise AssertionError("it was generated")

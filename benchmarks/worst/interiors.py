"""Plans of every size and use, sound and hopeless, and the furnishing of their rooms."""

from collections.abc import Iterator
from textwrap import indent

from benchmarks.worst.case import Case, again_and_again, endlessly

_ENABLED = {"interiors": {"enabled": True}}
_TYPES = ("living", "dining", "kitchen", "bedroom", "bathroom", "study", "office", "meeting", "storage", "hall")
_IN_ROOMS = {
    "put": "x = s.put(0.2, 0.2, 0.2, 'middle', 0.1, near=s)",
    "rows": "x = s.rows(1, 1)",
    "walls": "x = s.walls()[0] if len(s.walls()) else s",
    "doorway": "s.doorway('End', 'End')",
    "near_window": "x = s.near_window(1)",
    "stairwell": "x = s.stairwell()",
}
_OUTLINES = {
    "a round tower": "s.resize(30, 9, 30).ellipse(64)",
    "a thin ring": "s.resize(400, 9, 400).ellipse(100).courtyard(9)",
    "a dark hall": "s.resize(200, 9, 200)",
    "a sliver": "s.resize(14, 9, 14).outline([(0, 0), (1, 0.9), (0.9, 1)])",
}
_SPACES = """
ROOMS = [space("cell", (1, 60), (0, 24))]
COUNTED = [space("cell", (1, 2), (0, 60)) for _ in list(range(20))]
"""
_END = '@rule("End")\ndef end(s: Shape) -> None:\n    pass\n'


def cases() -> Iterator[Case]:
    for use in ("house", "flats", "office"):
        for need in (0.5, 9):
            needs = "{" + ", ".join(f"'{name}': ({need}, 1, 1)" for name in _TYPES) + "}"
            for bays, storeys, lanes in ((4, 2, 1), (4, 2, 256), (100, 1, 1)):
                work = f"x = {_planned(use, bays, storeys, more=f', needs={needs}')}"
                name = f"plan: {use}, {lanes} of {bays} bays, items of {need} m"
                yield again_and_again(name, work, lanes, copies=1, settings=_ENABLED)
    for name, shape in _OUTLINES.items():
        for use, lanes in (("house", 1), ("flats", 1), ("flats", 8)):
            work = f"x = {shape}.plan('{use}', storeys=2, lift=True)"
            yield again_and_again(f"plan: {use}, {lanes} of {name}", work, lanes, copies=1, settings=_ENABLED)
    for use, spaces in (
        ("house", "ROOMS"),
        ("office", "[space('suite', (60, 140), rooms=ROOMS)]"),
        ("office", "COUNTED"),
    ):
        top = f"{_SPACES}\nMANY = programme('many', {spaces})"
        work = f"x = s.resize({12 if use == 'house' else 60}, 6, 12).plan('{use}', storeys=2, programme=MANY)"
        yield again_and_again(f"programme: {use} of {spaces[:8]}", work, 8, copies=1, top=top, settings=_ENABLED)
    many = "\n".join(f"ALL_{number} = [space('a', (1, 2)) for _ in range(900)]" for number in range(20))
    yield Case("space: many", "pass", many, counts_loading=True)
    for lanes in (1, 64):
        before = f"s = {_OUTLINES['a round tower']}.plan('office', storeys=3).sides()[0]"
        yield again_and_again(f"bays: {lanes} lanes", "x = s.bays(1)[0]", lanes, before, settings=_ENABLED)
    for bays in (6, 60):
        before = f"s = {_planned('flats', bays, 1)}"
        yield again_and_again(f"rooms: {bays} bays", "s.rooms('End')", 1, before, top=_END, settings=_ENABLED)
        for name, work in _IN_ROOMS.items():
            yield _in_rooms(f"{name}: {bays} bays", endlessly(work), bays)
    yield _in_rooms("put: in the open", endlessly("x = s.put(0.2, 0.2, 0.2, 'open')"), 60)
    yield _in_rooms("put: before", "x = s.put(1, 1, 0.2)\n" + endlessly("y = s.put(0.2, 0.2, 0.2, before=x)"), 60)
    yield _in_rooms("put: too large", "s.rows(0.5, 0.5)\n" + endlessly("x = s.put(9, 1, 0.3, least=0.3)"), 60, 9)
    yield _in_rooms("rows: tiny", endlessly("x = s.rows(0.01, 0.01)"), 6, 9)
    yield _in_rooms("rows: long", endlessly("x = s.rows(99999, 0.01)"), 6, 9000)
    crowd = f'@rule("Item")\ndef item(s: Shape) -> None:\n{indent(endlessly(_IN_ROOMS["put"]), "    ")}'
    yield _in_rooms(
        "put: all in one room", "for part in s.repeat('x', rel(0.002)):\n    part.goal('Item')", 6, top=crowd
    )


def _planned(use: str, bays: int, storeys: int, bay: float = 3.5, more: str = "") -> str:
    return f"s.resize({bay * bays}, {3.2 * storeys}, {bay * bays}).plan('{use}', {bays}, {bays}, {storeys}, 1{more})"


def _in_rooms(name: str, work: str, bays: int, bay: float = 3.5, top: str = "") -> Case:
    rule = f'{_END}{top}\n@rule("Inside")\ndef inside(s: Shape) -> None:\n{indent(work, "    ")}'
    return Case(name, f"{_planned('office', bays, 1, bay)}.rooms('Inside')", rule, _ENABLED, is_endless=True)

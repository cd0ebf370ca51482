"""What the interpreter itself can be made to do: with long lists, many variables, cases, messages and goals."""

from collections.abc import Iterator
from functools import partial

from benchmarks.worst.case import MANY, Case, again_and_again, endlessly

_WORD = "word = str(lot.index)"
_WIDE = "wide = [[n] * 999] * 15"
_SHAPES = "wide = [s] * 40"
_NAMES = [f"v{number}" for number in range(200)]
_EXITS = "".join(f"    if k == {number}:\n        return 0\n" for number in range(200))
_DEEP = """
@rule("Deep")
def deep(s: Shape, left: int = 95) -> None:
    if left > 0:
        s.goal("Deep", left=left - 1)
    else:
"""


def cases() -> Iterator[Case]:
    yield from _values()
    yield from _frames()
    yield from _messages()
    yield from _goals()


def _values() -> Iterator[Case]:
    for lanes in (1, MANY):
        for name, work, before in (
            ("arithmetic", "x = n / n * n - n + n ** n // n % n", ""),
            ("tiny numbers", "x = tiny * n / n * n / n * n / n", "tiny = n * 1e-310"),
            ("comparisons", "x = 0 < n < n + 1 < 9 and n in row and row == row", "row = [n] * 50"),
            ("comprehension", "x = [item for item in row if item > 0]", "row = [n] * 900"),
            ("fold", "x = max([side.size.x for side in s.sides()])", ""),
            ("index of shapes", "x = wide[lot.index % 40]", _SHAPES),
            ("shapes by condition", "x = s if k > 1 else lot", ""),
            ("zipped parts", "x = rows[0]", f"parts = s.roof('hip')\nrows = zip({'parts, ' * 20})"),
            ("zipped lists", "x = rows", "rows = zip(range(9), [[n] * 99] * 15)"),
            ("characters", "x = long[lot.index % 999] + long[:5]", "long = 'é' * 1000"),
            ("dict", "x = {'a': n, 'b': s}['b']", ""),
        ):
            yield again_and_again(f"values: {name}, {lanes} lanes", work, lanes, before)
    for lanes in (64, MANY):
        for name, work, before in (
            ("words", "x = f'{word}{n:.9f}' + word", _WORD),
            ("lengths", "x = [n] * (lot.index % 300)", ""),
            ("slices", "x = row[lot.index % 300 :]", "row = [n] * 300"),
            ("shapes", "x = s.face(['top', 'left', 'back', 'front'][k]).noise(1, word)", _WORD),
            ("loops", "for item in row:\n    pass", "row = [0] * (lot.index % 100)"),
        ):
            yield again_and_again(f"cases: {name}, {lanes} lanes", work, lanes, f"{_WORD}\n{before}")
    calls = "def unused(x: float) -> None:\n" + "    abs(x)\n" * 5000
    yield again_and_again("values: fold in a long file", "x = max([i for i in [n]])", top=calls)


def _frames() -> Iterator[Case]:
    unreached = f"if k > 1:\n    if n > 1:\n        {' = '.join(_NAMES)} = lot"
    used = f"if n > 1:\n        return [{', '.join(_NAMES)}]"
    for lanes in (256, 4096):
        given = partial(again_and_again, lanes=lanes, copies=1)
        joins = f"def joins(s: Shape, lot: Shape, n: float, k: int):\n    {' = '.join(_NAMES)} = s\n    "
        joins += unreached.replace("\n", "\n    ") + f"\n    {used}"
        yield given(f"frames: joins, {lanes} lanes", "x = joins(s, lot, n, k)", top=joins)
        exits = f"def exits(k: int, wide) -> float:\n{_EXITS}    return len(wide)"
        yield given(f"frames: exits, {lanes} lanes", "x = exits(lot.index, [0])", top=exits)
        yield given(
            f"frames: lists, {lanes} lanes", "x = exits(lot.index, wide)", before="wide = [[0] * 999] * 15", top=exits
        )
        yield given(f"frames: carried list, {lanes} lanes", "if k > 1:\n    wide = wide", before=_SHAPES)
    yield again_and_again("frames: empty turns", "pass", copies=1)


def _messages() -> Iterator[Case]:
    loop = "".join(f"        {line}\n" for line in endlessly('s.warn("m")').splitlines())
    for lanes in (1, 4096):
        body = f'for lot in s.repeat("x", rel(1 / {lanes})):\n    lot.goal("Deep")'
        yield Case(f"warn: deep tree, {lanes} lanes", body, _DEEP + loop, is_endless=True)
    yield again_and_again("warn: many names", 's.mark(f"{turn}" + "É" * 990)\ns.warn("m")', copies=1)
    yield again_and_again("warn: long line", f'x = "{"é" * 900}"; ' * 100 + 's.warn("m"); ' * 99, copies=1)
    yield again_and_again("mark: doubtful words", 's.mark("M", layer=word + "interior" * 12)', 256, _WORD)
    yield again_and_again("text: long", 's.text(f"{turn}" + "Ⅷ" * 990, PAINT)', copies=1)
    yield again_and_again("text: short", 's.text(f"{turn}", PAINT)', copies=1)
    accents = (
        'LETTERS, ACCENTS = "ABCDEGOQRS8&@", "\\u0300\\u0301\\u0302\\u0303\\u0304\\u0306\\u0308\\u030a\\u030c\\u0327"'
    )
    work = "s.text(LETTERS[turn % 13] + ACCENTS[turn // 13 % 10] + ACCENTS[turn // 130 % 10], PAINT)"
    yield again_and_again("text: accents", work, copies=1, top=accents)
    yield again_and_again("draw: every roundness", 's.draw("cone", PAINT, 3 + lot.index)', 126)
    yield again_and_again("draw: spheres", 's.draw("sphere", PAINT, 3 + turn % 126)', copies=1)


def _goals() -> Iterator[Case]:
    ends = "".join(f'@rule("G{number}")\ndef g{number}(s):\n    pass\n' for number in range(3000))
    yield Case("rule: many goals", "\n".join(f's.goal("G{number}")' for number in range(3000)), ends)
    choices = "".join(f'@rule("End", when=lambda s: s.exists)\ndef e{n}(s, wide):\n    pass\n' for n in range(300))
    body = 'for lot in s.repeat("x", rel(1 / {})):\n    lot.goal("{}", wide=[[0] * 999] * 15)'
    yield Case("rule: many for one goal", body.format(2000, "End"), choices)
    hands_on = '@rule("On")\ndef on(s):\n' + '    s.goal("End")\n' * 100 + '@rule("End")\ndef end(s, wide):\n    pass\n'
    yield Case("goal: wide inheritance", body.format(2, "On"), hands_on)
    each = 'for lot in s.repeat("x", rel(1 / {})):\n    lot.resize(y=lot.uniform(1, 2)).goal("{}")'
    yield Case("defer: many shapes", each.format(MANY, "Chimney"), '@rule("Chimney")\ndef own(s):\n    s.defer(a=1)\n')
    copied = '@rule("End", variants=9{})\ndef end(s):\n    for p in s.repeat("y", rel(0.05)):\n        p.fill(PAINT)\n'
    yield Case("rule: prototypes that share nothing", each.format(2000, "End"), copied.format(""))
    yield Case("rule: copies", each.format(MANY, "End"), copied.format(", drawn_at=(1, 1, 1)"))
    helpers = "".join(f"def h{number}():\n    return 0\n" for number in range(600))
    helpers += "def every():\n    return " + f"[{', '.join(f'h{number}()' for number in range(600))}]\n"
    sharing = "".join(f'@rule("G{n}")\ndef g{n}(s):\n    if not s:\n        every()\n' for n in range(600))
    yield Case("rule: shared helpers", "\n".join(f's.goal("G{n}")' for n in range(600)), helpers + sharing)

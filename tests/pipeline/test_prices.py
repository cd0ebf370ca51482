"""Energy follows the work, and a budget stops work before it is done. `benchmarks.prices` times the same."""

import re
from functools import partial

import pytest
import shapely

from benchmarks import prices
from benchmarks.jobs import city_spec
from benchmarks.worst import CASES, files, without_a_case
from benchmarks.worst.case import Case
from benchmarks.worst.stages import each
from cityloom.assets.files import Files
from cityloom.base import limits
from cityloom.base.errors import LimitError, OverBudgetError
from cityloom.mesh import models, splitter
from cityloom.pipeline import build, estimate, plan
from cityloom.storage.location import open_store

MODEL = "SOUP = model('soup.obj', unit='m')"
INSIDE = {"interiors": {"enabled": True}}
CHAIN = """
@rule("Chain")
def chain(s: Shape, left: int) -> None:
    if left > 0:
        s.goal("Chain", left=left - 1)
    else:
        for _ in list(range(200)):
            s.warn("deep")
"""


def planned(case, folder):
    return plan(case.spec(folder), Files(folder))


def energy(case, folder, budget=None):
    return build(planned(case, folder), 0, open_store(folder / "result"), budget).energy


def repeated(work, before="", times=20, **more):
    return Case("", f"{before}\nfor turn in list(range({times})):\n    {work}", **more)


def on_a_ring(inner, work):
    """900 corners, every other one of which is so far from the middle."""
    points = f"[(0.5 + r * cos(i * 0.4), 0.5 + r * sin(i * 0.4)) for i, r in enumerate([0.5, {inner}] * 450)]"
    return repeated(work, "ring = s.outline(RING)", 5, top=f"RING = {points}")


def soup(triangles, **more):
    given = {"soup.obj": partial(files.soup, 60, triangles), "soup.mtl": partial(files.swatches, 1)}
    return {"top": MODEL, "files": given, **more}


def furnishing(work):
    top = "@rule('Item')\ndef item(s: Shape) -> None:\n    s.put(1, 1, 1)\n"
    top += f"@rule('In')\ndef room(s: Shape) -> None:\n    {work}"
    return Case("", "s.resize(21, 3, 21).plan('office', 6, 6, 1, 1).rooms('In')", top, INSIDE)


#: Each makes a job of much the same steps, nodes and vertices from an easy input and from a hard one.
HARDER = {
    "offsets": (lambda inner: on_a_ring(inner, "x = ring.inset(0.05)"), 0.5, 0.05),
    "cuts": (lambda inner: on_a_ring(inner, f"x = ring.split('x', {'2, ' * 30})"), 0.5, 0.05),
    "items": (lambda parts: repeated("x = parts[0]", f"parts = s.{parts}", 400), "repeat('x', 9)", "scatter(9, 0.5)"),
    "lanes": (lambda name: Case("", each(16_000, f"x = part.{name}\n" * 50)), "exists", "pitch"),
    "warnings": (lambda depth: Case("", f"s.goal('Chain', left={depth})", CHAIN), 0, 90),
    "searches": (
        lambda count: furnishing(f"for part in s.repeat('x', rel(1 / {count})):\n        part.goal('Item')"),
        1,
        150,
    ),
    "overdraw": (lambda shape: Case("", each(60, f"{shape}.move(y=part.index / 99).fill(PAINT)")), "part.top()", "s"),
    "attachments": (
        lambda data: Case("", each(2000, "part.mark('M')"), settings={"attach": [{"node": "M", "data": data}]}),
        {},
        {"a": "x" * 1900},
    ),
    "triangles": (lambda count: Case("", each(100, "part.resize(1, 1, 1).place(SOUP)"), **soup(count)), 100, 3000),
    "images": (
        lambda side: Case(
            "", "s.fill(M)", "M = material('m', texture='a.png')", files={"a.png": partial(files.picture, side)}
        ),
        8,
        2048,
    ),
    "constants": (lambda count: Case("", "pass", f"ALL = [sin(i) for i in range({count})]"), 1, 900),
    "grammars": (lambda lines: Case("", "pass", "def unused(x: float) -> None:\n" + "    x = x + 1\n" * lines), 1, 999),
}


def test_every_operation_has_a_case_that_uses_it():
    assert without_a_case() == []
    assert without_a_case({name: case for name, case in CASES.items() if case.subject != "inset"}) == ["inset"]
    for operation in without_a_case({}):
        cases = [case for case in CASES.values() if case.subject == operation]
        assert any(re.search(rf"\b{operation}\b", case.top + case.body) for case in cases), operation


@pytest.mark.parametrize("name", HARDER)
def test_harder_work_costs_more_and_twice_the_easy_price_stops_it(name, tmp_path):
    make, easy, hard = HARDER[name]
    two_shards = {"grid": {"width": 2}, "output": {"region_size": 60, "lods": False}}
    if name == "overdraw":  # the picture of a shard that stands alone is the largest
        two_shards = {}
    easy, hard = (Case(**vars(case) | {"settings": two_shards | case.settings}) for case in (make(easy), make(hard)))
    cheap = energy(easy, tmp_path)
    with pytest.raises(OverBudgetError):
        energy(hard, tmp_path, budget=2 * cheap)


@pytest.mark.parametrize(
    ("name", "owner", "work"),
    [
        ("inset: star of 4000", shapely, "union"),
        ("strip: star of 4000", shapely, "intersection"),
        ("place: split", models, "split_triangles"),
        ("vertex_limit: sphere", splitter, "split_triangles"),
    ],
)
def test_a_budget_stops_a_long_call_before_it_begins(name, owner, work, tmp_path, monkeypatch):
    job, calls = planned(CASES[name], tmp_path), []

    def spy(real, first, *given, **more):
        if owner is not shapely or len(first):
            calls.append(real)
        return real(first, *given, **more)

    for spied in (work, *(["buffer"] if owner is shapely else [])):
        real = getattr(owner, spied)
        monkeypatch.setattr(owner, spied, partial(spy, real))
    with pytest.raises(OverBudgetError):
        build(job, 0, open_store(tmp_path / "result"), 25)
    assert calls == []
    assert list(tmp_path.glob("result/**/*.*")) == []


def test_what_earlier_shards_left_in_caches_does_not_change_the_price(tmp_path):
    job = planned(CASES["place: textures, levels"], tmp_path)
    first, second = (build(job, 0, open_store(tmp_path / name)).energy for name in "ab")
    assert first == second


def test_the_first_shard_pays_for_loading_and_the_estimate_knows(tmp_path):
    case = Case("", "pass", **soup(20_000, settings={"grid": {"width": 2}, "output": {"region_size": 60}}))
    job = planned(case, tmp_path)
    true = [build(job, index, open_store(tmp_path / "result")).energy for index in range(2)]
    assert true[0] > 2 * true[1]
    assert estimate(job).by_shard == pytest.approx(true, abs=1)


def test_a_shard_with_no_budget_ends_at_the_limit_on_energy(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ENERGY", 50)
    with pytest.raises(LimitError, match="at most 50 energy"):
        energy(CASES["roof: items, 4 lanes"], tmp_path)


def test_the_benchmark_fails_above_its_ratio(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["prices", "^sin: 1 lanes", "--seconds", "0.01"])
    monkeypatch.setattr(prices, "use_one_core", lambda: None)
    monkeypatch.setattr(prices, "city_spec", lambda _: city_spec(1))
    for most, code in ((1e9, 0), (0, 1)):
        monkeypatch.setattr(prices, "MOST", most)
        with pytest.raises(SystemExit) as ended:
            prices.main()
        assert ended.value.code == code
    assert "The worst of 1 cases" in capsys.readouterr().out

"""The streets and the lots of invented towns."""

import numpy as np
import pytest
import shapely

from benchmarks import town_checks
from benchmarks.street_forms import form_of
from benchmarks.towns import varied_town
from cityloom import InputError
from cityloom.assets.files import Files
from cityloom.sources.town.patterns import PATTERNS
from cityloom.sources.town.source import TownSource
from cityloom.spec.parser import parse_spec
from tests.sources.town.plans import PlannedTown, town


@pytest.mark.parametrize("pattern", PATTERNS)
def test_twenty_seeds_give_one_network_and_sound_lots(pattern):
    for seed in range(20):
        planned = PlannedTown(table := varied_town(pattern, seed, (420, 300)))
        assert (seed, planned.faults()) == (seed, [])
        assert len(set(planned.lots.ids)) == len(planned.lots.ids) > 30
        assert town_checks.steepest(planned.streets) < 0.19
        assert any(street["bridge"] for street in planned.streets) == table["town"]["river"]


def test_the_checks_find_planted_faults():
    planned = PlannedTown(town(river=True))
    lots, streets = planned.lots.outlines.copy(), planned.streets
    lots[0], lots[1] = shapely.buffer(lots[2], -1), planned.water.centroid.buffer(4)
    lots[3] = shapely.buffer(town_checks.centre_lines(streets)[0].interpolate(0.5, normalized=True), 2)
    found = " ".join(town_checks.faults(lots, lots, [one for one in streets if not one["bridge"]], planned.water))
    for fault in ("networks too many", "lots that overlap", "without frontage", "on a street", "buildings in water"):
        assert fault in found


def test_each_pattern_has_a_form_of_its_own():
    towns = {pattern: PlannedTown(town((1200, 900), pattern=pattern)) for pattern in PATTERNS}
    organic, radial, grid, suburban = (form_of(planned.streets) for planned in towns.values())
    assert grid.entropy < 1.7 < 3 < min(organic.entropy, radial.entropy, suburban.entropy)
    assert (organic.degrees.argmax(), grid.degrees.argmax()) == (1, 2)
    assert suburban.degrees[0] > max(organic.degrees[0], 0.3)
    assert suburban.blocks[1] > 2 * organic.blocks[1]
    kinds = {street["kind"] for street in towns["organic"].streets}
    assert kinds >= {"primary", "secondary", "residential", "living_street", "turning_circle", "footway"}
    assert all(planned.areas(kind).area > 1000 for planned in towns.values() for kind in ("park", "square"))


def test_lots_are_sized_by_their_district_and_face_their_street():
    planned = PlannedTown(town((900, 720), pattern="grid"))
    lots, roads = planned.lots, shapely.union_all(town_checks.centre_lines(planned.streets))
    widths = [np.median(lots.frontages[lots.districts == word]) for word in ("town", "centre", "suburb", "downtown")]
    assert widths == pytest.approx([7.5, 14, 16, 36], rel=0.2)
    outward = lots.ways[:, ::-1] * (-1, 1)
    before, within = (shapely.points(lots.gates + way * outward) for way in (0.5, -0.5))
    assert shapely.contains(lots.outlines, within).all()
    assert (shapely.distance(roads, before) < shapely.distance(roads, within)).all()
    assert 0.1 < (lots.corners != "").mean() < 0.4


@pytest.mark.parametrize(
    ("coast", "wet"), [("south", (200, -5)), ("north", (200, -475)), ("west", (5, -240)), ("east", (595, -240))]
)
def test_the_sea_is_on_the_side_that_is_named(coast, wet):
    water = PlannedTown(town(coast=coast)).water
    assert (shapely.contains_xy(water, *wet), shapely.contains_xy(water, 600 - wet[0], -480 - wet[1])) == (True, False)


def test_a_street_of_ones_own_is_built_as_given_and_joined_to_the_rest():
    points = [[60, -60], [300, -260], [540, -280]]
    loop = [[420, -120], [500, -120], [500, -60], [420, -60], [420, -120], [380, -160]]
    streets = [{"points": points, "name": "Rue d'Ici", "width": 14}, loop]
    planned = PlannedTown(town(river=True, streets=streets))
    own = [street for street in planned.streets if street["name"] == "Rue d'Ici"]
    assert shapely.union_all(town_checks.centre_lines(own)).buffer(9).contains(shapely.LineString(points))
    assert ({street["width"] for street in own}, any(street["bridge"] for street in own)) == ({14}, True)
    assert (planned.faults(), planned.remarks()) == ([], {})


def test_a_street_in_the_sea_gets_a_warning():
    planned = PlannedTown(town(coast="south", streets=[[[100, -5], [300, -5]]]))
    assert "is not all built" in planned.remarks()["town.streets.0"]
    assert planned.faults() == []
    assert (
        "91% of its length outside" in PlannedTown(town(streets=[[[20, -20], [200, 200]]])).remarks()["town.streets.0"]
    )


@pytest.mark.parametrize(
    ("keys", "key", "words"),
    [
        ({"streets": [[[10, 10], [200, 300]]]}, "town.streets.0", "z from -480 in the north to 0"),
        ({"streets": [[[7.41, -43.7], [7.42, -43.8]]]}, "town.streets.0", "its points are metres"),
        ({"size": (1.2, 900)}, "town.size.0", "metres"),
        ({"size": (40_000, 900)}, "town.size.0", "36"),
        ({"pattern": "organik"}, "town.pattern", "organic"),
    ],
)
def test_a_mistake_is_named(keys, key, words):
    with pytest.raises(InputError) as caught:
        PlannedTown(town(**keys))
    (found,) = caught.value.diagnostics
    assert (found.key, words in found.message + found.hint) == (key, True)


def test_a_large_town_plans_only_the_quarters_that_a_region_needs():
    source = TownSource.survey(parse_spec(town((9000, 9000), river=True)), Files())
    # This region lies where four of the squares meet in which main roads are cut.
    starts = source.starts([source.region(shard) for shard in range(source.shards)].index((16, 16)))
    assert len(starts.ids) > 50
    assert source.layout._quarter.cache_info().misses < 15

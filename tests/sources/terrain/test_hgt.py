"""SRTM's tiles, however they are packed and named."""

import gzip

import numpy as np
import pytest

from cityloom.base import limits
from cityloom.sources.terrain.errors import TerrainError
from cityloom.sources.terrain.heights import above_sea, extent
from tests.sources.footprints.files import write_zip
from tests.sources.terrain.files import heights, hgt, refused, saved


def ramp(longitude, latitude):
    return 1200 * (longitude - 7) + 2400 * (latitude - 43)


RAMP = hgt(ramp)
POINTS = np.array([[7.4213, 43.7377], [7.0, 43.0], [8.0, 44.0], [7.9, 43.01]])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("N43E007.hgt", RAMP),
        ("S12W012\\n43e007.HGT", RAMP),
        ("dem/N43E007.hgt.gz", gzip.compress(RAMP, 1)),
        ("N43E007.SRTMGL3.hgt.zip", {"N43E007.hgt": RAMP}),
        ("N43E007.zip", {"tile.hgt": RAMP}),
        ("Côte d'Azur.zip", {"a/n43e007.hgt": RAMP, "a/n43e007.num": b"0", "__MACOSX/a/._n43e007.hgt": b"0"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_tile_lies_where_the_users_name_or_its_own_says(tmp_path, name, content):
    files = [(name, (write_zip if isinstance(content, dict) else saved)(tmp_path / "S01W001.tif", content))]
    assert above_sea(files, POINTS, 8) == pytest.approx(ramp(*POINTS.T), abs=0.001)
    assert extent(files) == [(7, 43, 8, 44)]


def test_one_arc_second_south_and_west(tmp_path):
    path = saved(tmp_path / "S34W071.hgt", hgt(lambda x, y: 3600 * (x + 71), -71, -34, 3601))
    found = heights(path, [[-70.6543, -33.45], [-71.001, -33.45], [-70.5, 33.5], [np.nan, np.nan]])
    assert found[0] == round(3600 * 0.3457 * 1024) / 1024
    assert np.isnan(found[1:]).all()
    assert heights(path, np.empty((0, 2))).shape == (0,)


@pytest.mark.parametrize(("west", "names"), [(7, ("N43E007", "N43E008")), (179, ("N43E179", "N43W180"))])
def test_the_ground_has_no_crease_at_samples_and_no_seam_between_tiles(tmp_path, west, names):
    def waves(longitude, latitude):
        return 500 * np.sin(120 * (longitude - west - 1))

    tiles = {f"{name}.hgt": hgt(waves, west + place) for place, name in enumerate(names)}
    longitudes = west + 1 + np.arange(-200, 201) / 24_000
    points = np.column_stack([(longitudes + 180) % 360 - 180, np.full(401, 43.5)])
    found = heights([saved(tmp_path / name, content) for name, content in tiles.items()], points)
    assert found == pytest.approx(waves(longitudes, 0), abs=0.7)
    # Straight lines between the samples would bend by 0.2 m at one of them.
    assert np.abs(np.diff(found, 2)).max() < 0.04
    both = write_zip(tmp_path / "both.zip", tiles)
    assert (heights(both, points) == found).all()
    assert extent([("both.zip", both)]) == [(west, 43, (west + 182) % 360 - 180, 44)]


def test_the_sea_stays_level_at_the_foot_of_a_cliff(tmp_path):
    path = saved(tmp_path / "N43E007.hgt", hgt(lambda x, y: np.where(x > 7.5, 80, 0)))
    found = heights(path, np.column_stack([np.linspace(7.49, 7.51, 300), np.full(300, 43.5)]))
    assert (found.min(), found.max()) == (0, 80)


def test_a_void_is_filled_alike_whatever_is_asked(tmp_path):
    def holed(x, y):
        return np.where(np.hypot(x - 7.32, y - 43.68) < 0.012, -32768, ramp(x, y))

    path = saved(tmp_path / "N43E007.hgt", hgt(holed))
    points = np.array([7.32, 43.68]) + np.random.default_rng(1).uniform(-0.02, 0.02, (2000, 2))
    found = heights(path, points)
    assert found == pytest.approx(ramp(*points.T), abs=2)
    assert (heights(path, points[::-1])[::-1] == found).all()
    middle = np.argmin(np.hypot(*(points - (7.32, 43.68)).T))
    assert heights(path, points[[middle]]) == found[middle]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("N43E007.hgt", RAMP[:-2], "is cut short: a .hgt file has 2,884,802 or 25,934,402 bytes, and it has 2,884,800"),
        ("N43E007.hgt", b"", "is empty"),
        ("N43E007.hgt.gz", gzip.compress(RAMP, 1)[:-99], "is cut short"),
        ("N43E007.hgt.zip", b"PK\3\4" + RAMP[:99], "is cut short"),
        ("N43E007.hgt.zip", {"N43E007.hgt": RAMP[:99]}, "holds 'N43E007.hgt', which is cut short"),
        ("N43E007.hgt.zip", b"<!DOCTYPE html><title>Log in</title>", "is not in a format that cityloom reads"),
        ("dem.zip", {"dem.tif": b"II*\0"}, "is a zip with no .hgt file in it"),
        ("dem.tif.gz", gzip.compress(b"II*\0"), "is compressed, and is no .hgt file"),
        ("monaco.hgt", RAMP, "has no corner in its name"),
        ("N93E007.hgt", RAMP, "has no corner in its name"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(tmp_path, name, content, message):
    path = (write_zip if isinstance(content, dict) else saved)(tmp_path / "upload", content)
    assert refused(path, name).message.startswith(message)


def test_a_damaged_zip_and_one_with_too_many_tiles_are_refused(tmp_path, monkeypatch):
    path = write_zip(tmp_path / "tiles.zip", {"N43E007.hgt": RAMP, "N43E008.hgt": RAMP})
    with path.open("r+b") as file:
        file.seek(5000)
        file.write(b"damage")
    with pytest.raises(TerrainError, match=r"tiles\.zip cannot be unpacked: Bad CRC"):
        heights(path, POINTS)
    monkeypatch.setattr(limits, "TERRAIN_TILES", 1)
    assert refused(path).message == "holds more than 1 tiles"

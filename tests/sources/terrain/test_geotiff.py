"""GeoTIFFs: where their samples lie, what their numbers mean, and how several combine."""

import sys
import tracemalloc

import numpy as np
import pyproj
import pytest
import rasterio
from rasterio.transform import Affine

from cityloom.base import limits
from cityloom.sources.terrain.geoid import undulation
from cityloom.sources.terrain.heights import extent
from tests.sources.terrain.files import CORNER, UTM, geotiff, heights, in_degrees, refused, sampled, saved, slope

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
EAST, SOUTH = np.array([51.0, 333.3, 500.0, 940.0]), np.array([54.0, 777.7, 500.0, 65.0])
POINTS, SLOPE = in_degrees(EAST, SOUTH), sampled(slope)


def approx(metres, within=0.002):
    return pytest.approx(metres, abs=within, nan_ok=True)


@pytest.mark.parametrize(
    ("crs", "corner"),
    [(UTM, CORNER), ("EPSG:31467", (3_500_000, 5_318_000)), ("EPSG:3857", (1e6, 6e6)), ("EPSG:3031", (-500, 500))],
)
def test_any_system_is_read(tmp_path, crs, corner):
    path = geotiff(tmp_path / "Süd! #1?.tif", SLOPE, crs, corner)
    points = in_degrees(np.r_[EAST, 1001, -1], np.r_[SOUTH, 500, 500], crs, corner)
    assert heights(path, points) == approx([*slope(EAST, SOUTH), np.nan, np.nan])


def test_a_turned_raster_and_one_whose_pixels_are_points(tmp_path):
    turned = geotiff(tmp_path / "turned.tif", SLOPE.T, transform=Affine(0, 10, CORNER[0], -10, 0, CORNER[1]))
    tied = geotiff(tmp_path / "tied.tif", SLOPE, tags={"AREA_OR_POINT": "Point"})
    assert np.array([CORNER[0] + 5, CORNER[1] - 5], "<f8").tobytes() in tied.read_bytes()
    assert heights(turned, POINTS) == approx(slope(EAST, SOUTH))
    assert heights(tied, POINTS) == approx(slope(EAST, SOUTH))


def test_the_date_line(tmp_path):
    path = geotiff(tmp_path / "fiji.tif", SLOPE, "EPSG:4326", (179.95, -16.75), 0.001)
    assert heights(path, [[179.99, -16.8], [-179.99, -16.8], [0, -16.8]]) == approx([165, 185, np.nan])
    corner = pyproj.Transformer.from_crs(4326, 32760).transform(-16.8, 179.995)
    projected = geotiff(tmp_path / "utm.tif", SLOPE, "EPSG:32760", corner)
    assert heights(projected, in_degrees(EAST, SOUTH, "EPSG:32760", corner)) == approx(slope(EAST, SOUTH))
    first, second = extent([("fiji.tif", path), ("utm.tif", projected)])
    assert (first, second) == ((179.95, -16.85, -179.95, -16.75), approx((179.995, -16.809, -179.995, -16.8), 0.001))


@pytest.mark.parametrize(
    ("crs", "band", "scale", "offset"),
    [
        (UTM, {"scales": 0.5, "offsets": -20}, 0.5, -20),
        (UTM, {"units": "ft"}, 0.3048, 0),
        (f"{UTM}+8228", {}, 0.3048, 0),
        (f"{UTM}+7837", {}, 1, 0),
        (f"{UTM}+5715", {}, -1, 0),  # depths
        ("EPSG:2263", {}, 1200 / 3937, 0),  # a map in feet
        ("EPSG:2263", {"units": "metre"}, 1, 0),
        ("EPSG:2263+5703", {}, 1, 0),
    ],
)
def test_numbers_become_metres(tmp_path, crs, band, scale, offset):
    corner = CORNER if UTM in crs else (1e6, 2e5)
    path = geotiff(tmp_path / "dem.tif", SLOPE, crs, corner, band=band)
    points = in_degrees(EAST, SOUTH, crs.partition("+")[0], corner)
    assert heights(path, points) == approx(slope(EAST, SOUTH) * scale + offset)


def test_heights_above_the_ellipsoid_lose_the_geoid(tmp_path):
    level, point = np.full((9, 9), 300, "int16"), np.array([[9.05, 47.95]])
    assert heights(geotiff(tmp_path / "a.tif", level, "EPSG:4979", (9, 48), 0.01), point) == 300 - undulation(point)
    assert heights(geotiff(tmp_path / "b.tif", level, "EPSG:4326+5773", (9, 48), 0.01), point) == 300


@pytest.mark.parametrize(("void", "declared"), [(0, 0), (np.nan, None), (-9999, None), (-3.4e38, None), (7, "mask")])
def test_voids_are_filled_however_they_are_marked(tmp_path, void, declared):
    samples = SLOPE.copy()
    samples[46:53, 47:55] = void
    path = geotiff(tmp_path / "dem.tif", samples, nodata=None if declared == "mask" else declared)
    if declared == "mask":
        with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True), rasterio.open(path, "r+") as file:
            file.write_mask(samples != void)
    assert heights(path, POINTS) == approx(slope(EAST, SOUTH), 0.1)


def test_what_is_far_from_every_sample_is_not_covered(tmp_path):
    coast = sampled(lambda east, south: np.where(east < 1000, 5, np.nan), 200, 100)
    found = heights(geotiff(tmp_path / "coast.tif", coast, step=100), in_degrees(np.array([900, 2900, 19_000]), 500))
    assert found == approx([5, 5, np.nan])


def test_fine_data_is_averaged_in_little_memory(tmp_path):
    def ribbed(east, south):
        return slope(east, south) + np.where(east % 2 < 1, 3, -3)

    samples = sampled(ribbed, 4000, 0.25)
    path = geotiff(tmp_path / "lidar.tif", samples, step=0.25, tiled=True)
    tracemalloc.start()
    found, most = heights(path, POINTS), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == approx(slope(EAST, SOUTH))
    assert most < samples.nbytes * 0.75


def test_tiles_side_by_side_are_one_surface(tmp_path):
    hills = sampled(lambda east, south: 50 * np.sin(east / 70) + south / 9, 200, 2)
    halves = [
        geotiff(tmp_path / "west.tif", hills[:, :101], step=2),
        geotiff(tmp_path / "east.tif", hills[:, 101:], corner=(CORNER[0] + 202, CORNER[1]), step=2),
    ]
    points = in_degrees(np.arange(150.0, 250), 200)
    assert (heights(halves, points) == heights(geotiff(tmp_path / "whole.tif", hills, step=2), points)).all()


def test_the_first_file_counts_except_in_a_wide_void(tmp_path):
    survey = np.full((100, 100), 10, "float32")
    survey[49:52, 9:12] = survey[:, 50:] = np.nan
    fine = geotiff(tmp_path / "fine.tif", survey)
    coarse = geotiff(tmp_path / "coarse.tif", np.full((99, 99), 20, "int16"), step=30)
    points = in_degrees(np.array([300, 105, 900, 1500]), 505)
    assert heights([fine, coarse], points).tolist() == [10, 10, 20, 20]
    assert heights([coarse, fine], points).tolist() == [20] * 4
    assert heights(fine, points) == approx([10, 10, 10, np.nan])


@pytest.mark.parametrize(
    ("samples", "options", "message"),
    [
        (np.ones((3, 9, 9), "uint8"), {}, "is a colour picture"),
        (np.ones((9, 9), "uint8"), {}, "is a picture of 256 greys"),
        (np.ones((9, 9), "complex64"), {}, "holds complex numbers"),
        (SLOPE, {"band": {"units": "degrees"}}, "holds values in 'degrees'"),
        (SLOPE, {"crs": None}, "has no coordinate system"),
        (SLOPE, {"crs": None, "transform": None}, "does not say where on the Earth it lies"),
        (SLOPE, {"crs": "EPSG:4326"}, "lies nowhere on the Earth"),
        (SLOPE, {"crs": 'LOCAL_CS["site",UNIT["metre",1]]'}, "lies nowhere on the Earth"),
        (SLOPE, {"crs": "+proj=longlat +a=3396190 +b=3376200", "corner": (0, 0), "step": 0.01}, "lies nowhere"),
    ],
)
def test_a_fault_is_named(tmp_path, samples, options, message):
    assert refused(geotiff(tmp_path / "dem.tif", samples, **options)).message.startswith(message)


@pytest.mark.parametrize("kept", [6, 150, 20_000])
def test_a_file_that_is_cut_short_is_refused_without_its_real_path(tmp_path, kept):
    content = geotiff(tmp_path / "dem.tif", SLOPE).read_bytes()
    message = refused(saved(tmp_path / "3f9a", content[:kept]), "dem.tif").message
    assert message.startswith("is cut short")
    assert "3f9a" not in message


def test_limits_and_the_extra_are_named(tmp_path, monkeypatch):
    path = geotiff(tmp_path / "dem.tif", SLOPE)
    monkeypatch.setattr(limits, "TERRAIN_BLOCK_BYTES", 1000)
    assert refused(path).message == "is stored in blocks of more than 1,000 bytes"
    monkeypatch.setitem(sys.modules, "rasterio", None)
    assert "cityloom[raster]" in refused(path).message


def test_no_other_file_is_read(tmp_path):
    path = geotiff(tmp_path / "dem.tif", SLOPE)
    band = '<PAMDataset><PAMRasterBand band="1"><Scale>2</Scale></PAMRasterBand></PAMDataset>'
    (tmp_path / "dem.tif.aux.xml").write_text(band)
    with rasterio.open(path) as file:
        assert file.scales == (2,)
    assert heights(path, POINTS) == approx(slope(EAST, SOUTH))
    source = f"<SimpleSource><SourceFilename>{path}</SourceFilename></SimpleSource>"
    virtual = f'<VRTDataset rasterXSize="9" rasterYSize="9"><VRTRasterBand>{source}</VRTRasterBand></VRTDataset>'
    assert refused(saved(tmp_path / "link.tif", virtual.encode())).message.startswith("is not in a format")


def test_a_system_that_names_a_file_is_refused(tmp_path):
    crs = f"+proj=tmerc +lon_0=9 +x_0=500000 +ellps=bessel +nadgrids={tmp_path}/shift.gsb"
    path = geotiff(tmp_path / "dem.tif", SLOPE, crs)
    assert "refers to another file" in refused(path).message

"""Which zone each pixel stands for."""

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFilter

from cityloom.base import limits
from cityloom.base.errors import InputError
from cityloom.sources.zoning import picture
from tests.sources.zoning.paintings import COLORS, at, districts, painted, zones_of

pytestmark = pytest.mark.usefixtures("here")
#: Each of these lies between two of the others.
BETWEEN = {"#808000": "town", "#800080": "centre", "#008080": "quay", "#ffff00": "yard"}


def read(image, name="zones.png", colors=COLORS, **options):
    image.save(name, **options)
    return zones_of(path=name, colors=colors)


def test_north_is_up_and_what_is_transparent_is_unzoned():
    zones = read(painted("rg.", "bbg"))
    assert districts(zones, 3, 2) == ["dp.", "ssp"]
    assert at(zones, (-50, -500), (100, 0)) == [{"district": "downtown"}, {"district": "park"}]
    assert zones.diagnostics == []


def test_a_colour_that_is_not_listed_goes_to_the_nearest():
    assert districts(read(Image.new("RGB", (9, 9), "#3060c0")), 1, 1) == ["s"]


def test_an_empty_table_leaves_a_colour_unzoned():
    assert districts(read(painted("rb"), colors={"#f00": "park", "#00f": {}}), 2, 1) == ["p."]


def turned(image):
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    return image.transpose(Image.Transpose.ROTATE_90), {"exif": exif}


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.png", lambda image: (image.quantize(), {})),
        ("a.gif", lambda image: (image, {})),
        ("a.jpg", lambda image: (image, {"quality": 40})),
        ("a.jpg", lambda image: (image.convert("CMYK"), {})),
        ("a.tif", lambda image: (image.convert("CMYK"), {})),
        ("Zonen für 2.webp", lambda image: (image, {})),
        ("a.bmp", lambda image: (image, {})),
        ("a.jpg", turned),
        ("a.png", turned),
        ("a.tif", turned),
    ],
)
def test_a_picture_is_the_same_however_it_was_saved(name, saved):
    image, options = saved(painted("rgb", "bbg", scale=20).convert("RGB"))
    assert districts(read(image, name, **options), 3, 2) == ["dps", "ssp"]


@pytest.mark.parametrize(("kind", "white"), [(np.uint8, 255), (np.uint16, 65535)])
def test_greys_of_any_depth_with_one_that_is_transparent(kind, white):
    image = Image.fromarray(np.array([[0, white, white // 2, 7]], kind))
    zones = read(image, colors={"#000": "park", "#808080": "town", "#fff": "centre"}, transparency=7)
    assert districts(zones, 4, 1) == ["pct."]


def three_inks(blur):
    image = painted("rg", "gr", "bb", scale=100).convert("RGB")
    ImageDraw.Draw(image).ellipse((10, 160, 110, 260), "#ff0000")
    return image.filter(ImageFilter.GaussianBlur(blur))


@pytest.mark.parametrize(("blur", "name"), [(0.6, "a.png"), (3, "a.png"), (12, "a.png"), (0, "a.jpg"), (4, "a.jpg")])
def test_a_soft_edge_is_no_stripe_of_a_third_colour(blur, name, monkeypatch):
    def share_of_strays():
        return np.isin(
            list("".join(districts(read(three_inks(blur), name, COLORS | BETWEEN), 200, 300))), list("tcqy")
        ).mean()

    settled = share_of_strays()
    monkeypatch.setattr(picture, "_settle", lambda *given: None)
    assert settled < share_of_strays() / 25


def test_a_soft_edge_is_cut_in_its_middle():
    image = painted("rg", scale=100).convert("RGB").filter(ImageFilter.GaussianBlur(20))
    zones = read(image, colors=COLORS | BETWEEN)
    assert districts(zones, 200, 1) == ["d" * 100 + "p" * 100]
    assert "zoning.colors.#808000" in [one.key for one in zones.diagnostics]


@pytest.mark.parametrize(("scale", "blur"), [(1, 0), (30, 4)])
def test_a_stripe_that_was_painted_stays(scale, blur):
    image = painted("rrogg", scale=scale).convert("RGB").filter(ImageFilter.GaussianBlur(blur))
    assert districts(read(image, colors=COLORS | BETWEEN), 5, 1) == ["ddtpp"]


def test_a_long_side_is_thinned_and_a_longer_one_refused_unread(monkeypatch):
    zones = read(painted("rgb").resize((limits.IMAGE_SIDE, 2), Image.Resampling.NEAREST))
    assert districts(zones, 3, 1) == ["dps"]
    assert zones._map.labels.shape == (2, limits.ZONING_SIDE)
    Image.new("1", (limits.IMAGE_SIDE + 1, 1)).save("wide.png")
    monkeypatch.setattr("PIL.ImageFile.ImageFile.load", lambda image: pytest.fail("it was decoded"))
    with pytest.raises(InputError, match=r"zoning\.path: 'wide\.png' is wider or taller than the limit"):
        zones_of(path="wide.png", colors=COLORS)


def test_a_file_that_is_missing_or_damaged_is_named(here):
    with pytest.raises(InputError, match=r"zoning\.path: 'a\.png' cannot be read"):
        zones_of(path="a.png", colors=COLORS)
    three_inks(2).save("a.png")
    (here / "a.png").write_bytes((here / "a.png").read_bytes()[:500])
    with pytest.raises(InputError, match=r"zoning\.path: 'a\.png' is damaged"):
        zones_of(path="a.png", colors=COLORS)

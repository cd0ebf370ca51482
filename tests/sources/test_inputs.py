"""The files of [osm] and [terrain]: what a service is sent, and what a result tells of them."""

import pytest

from cityloom.base.errors import InputError
from cityloom.sources.footprints.source import FootprintSource
from cityloom.sources.source import Source
from cityloom.spec.files import load_spec
from cityloom.spec.parser import parse_spec
from cityloom.spec.published import published_spec


@pytest.mark.parametrize(("kind", "source"), [("osm", Source), ("footprints", FootprintSource)])
def test_terrain_files_keep_their_names_and_are_told_apart(tmp_path, kind, source):
    given = ["fine/N43E007.hgt", "coarse\\N43E007.hgt", "fine/N43E007.hgt", "hills/town.zip", "C:hills.tif"]
    spec = parse_spec({kind: {"path": "data/town.zip"}, "terrain": {"path": given}})
    inputs = source.inputs(spec, tmp_path)
    assert inputs.paths == {"path": "town.zip"}
    assert inputs.others["terrain"] == [
        "N43E007.hgt",
        "terrain-2/N43E007.hgt",
        "N43E007.hgt",
        "terrain-2/town.zip",
        "C_hills.tif",
    ]
    sent = [inputs.files[name] for name in ["town.zip", *inputs.others["terrain"]]]
    assert sent == [tmp_path / path.replace("\\", "/") for path in ["data/town.zip", *given]]
    parse_spec({kind: inputs.paths, "files": dict.fromkeys(inputs.files, "0" * 64)})


def test_a_published_spec_has_no_path_of_a_machine():
    def published(osm, terrain):
        table = published_spec(parse_spec({"osm": {"path": osm}, "terrain": {"path": terrain}}))
        return table["osm"]["path"], table["terrain"]["path"]

    assert published("/home/ann/monaco.osm.pbf", "~/N43E007.hgt.zip") == ("monaco.osm.pbf", "N43E007.hgt.zip")
    several = ["data/a.tif", "C:\\Users\\ann\\b.TIFF", "../N43E007.hgt", "/home/ann"]
    assert published("../a.osm.bz2", several) == ("a.osm.bz2", ["data/a.tif", "b.TIFF", "N43E007.hgt", "terrain"])


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("a.osm.pbf", "osm"),
        ("map.osm", "osm"),
        ("a.OSM.gz", "osm"),
        ("N43E007.hgt.zip", "terrain"),
        ("a.tif", "terrain"),
    ],
)
def test_data_in_place_of_a_spec_gets_the_lines_to_write(tmp_path, name, table):
    (tmp_path / name).write_bytes(b"<?xml \xff")
    with pytest.raises(InputError, match="not a spec") as caught:
        load_spec(tmp_path / name)
    assert f'[{table}] and path = "{name}"' in caught.value.diagnostics[0].hint


def test_a_backslash_in_a_list_of_terrain_files_is_explained(tmp_path):
    (tmp_path / "a.toml").write_text('osm.path = "a.osm"\nterrain.path = ["a.tif", "data\\tile.tif"]')
    with pytest.raises(InputError, match=r"terrain\.path\.1: the \\t in this path"):
        load_spec(tmp_path / "a.toml")

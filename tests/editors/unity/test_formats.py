"""The core's readers of TOML, JSON, compressed data and instances, against other programs'."""

import json
import struct
import tomllib

import numpy as np
import pytest

from tests.editors.unity.dotnet import PlainError
from tests.editors.unity.plans import array, differences, objects, read_glbs, run_node
from tests.tools import ROOT

TOML = '''\
seed = 18_446_744_073_709_551_615 # the largest
"quoted key".'x y' = [1, -2.5e-3, +3, 0xFF, 0o17, 0b11, [true, false], { a.b = "é\\u00e9\\U0001F3E0\\t\\"#" },
  # between items
  'C:\\raw',
]
empty = ""
long = """
one \\
   two
"three\\n""""
raw = \'\'\'
a\\b \'\'c\'\'\'

[a.b]
c = 1
[ a ]
d = {}
[[list]]
[list.table]
x = 0.1
[[list]]
[[list.inner]]
y = []
'''


def test_toml_is_read_as_python_reads_it(driver, tmp_path):
    (tmp_path / "all.toml").write_text(TOML, "utf-8-sig", newline="\r\n")
    assert driver.ReadSpec(file=tmp_path / "all.toml") == tomllib.loads(TOML)
    for example in (ROOT / "examples").glob("*.toml"):
        assert driver.ReadSpec(file=example) == tomllib.loads(example.read_text("utf-8"))
    (tmp_path / "all.JSON").write_text(json.dumps(tomllib.loads(TOML), indent=1))
    assert driver.ReadSpec(file=tmp_path / "all.JSON") == tomllib.loads(TOML)


@pytest.mark.parametrize(
    ("name", "text", "line", "problem"),
    [
        ("a.toml", "a = 1\na = 2", 2, "'a' is given twice"),
        ("a.toml", "[a]\n[b]\n[a]", 3, "'a' is given twice"),
        ("a.toml", "a = [1]\n[[a]]", 2, "'a' is given twice"),
        ("a.toml", "a = 1\n\n[a.b]", 3, "'a' is given twice"),
        ("a.toml", "\ngoal = House", 2, "text in quotes"),
        ("a.toml", "a = 1,5", 1, "the end of the line"),
        ("a.toml", 'a = "C:\\Users\\me"', 1, "write / in its place"),
        ("a.toml", 'a = "open\nb = 1', 1, "no closing quote"),
        ("a.toml", "a = " + "[" * 100_000, 1, "nested too deeply"),
        ("a.json", '{"a": 1,\n "a": 2}', 2, "given twice"),
        ("a.json", '{"a": [1,\n', 2, "expected a value"),
        ("a.json", "[]", 0, "is not a spec"),
        ("a.toml", "a = '\udce9'", 0, "save it as UTF-8"),
    ],
    ids=lambda value: str(value)[:20].encode("ascii", "replace").decode(),
)
def test_a_fault_in_a_spec_is_told_with_its_line(driver, tmp_path, name, text, line, problem):
    (tmp_path / name).write_text(text, "utf-8", "surrogateescape")
    with pytest.raises(PlainError, match=problem) as caught:
        driver.ReadSpec(file=tmp_path / name)
    assert [(found["path"], found["line"]) for found in caught.value.diagnostics] == [(str(tmp_path / name), line)]


def test_a_goals_fields_become_a_spec_whatever_the_culture(driver, tmp_path):
    goal = {"home": tmp_path, "goal": " House ", "size": [0.1, 0, 12.5], "seed": 7}
    typed = {"a": "2.5", "b": "True", "c": "hip", "d": '"12"', "e": "NaN"}
    assert driver.ReadSpec(**goal, params=typed, grammars=["a.py", str(tmp_path / "a.py"), "me/b@2"]) == {
        "seed": 7,
        "object": {"goal": "House", "size": [0.1, 0, 12.5]},
        "grammars": ["a.py", "me/b@2"],
        "params": {"a": 2.5, "b": True, "c": "hip", "d": "12", "e": "NaN"},
    }
    with pytest.raises(PlainError, match=r"'a' is 2,5\. Write a number with a point"):
        driver.ReadSpec(**goal, params={"a": "2,5"})


def test_a_specs_own_output_comes_before_the_components(driver, tmp_path):
    (tmp_path / "a.toml").write_text("output.lights = false")
    table = driver.ReadSpec(file=tmp_path / "a.toml", output={"lights": True, "colliders": True})
    assert table == {"output": {"lights": False, "colliders": True}}


def test_every_mode_and_filter_decodes_as_in_meshoptimizer(driver):
    cases = run_node("encode-meshopt.mjs", "meshoptimizer")
    assert len(cases) == 11
    for case in cases:
        # The specification lets these two filters differ by one in the last place.
        is_rounded = case["filter"] in ("OCTAHEDRAL", "QUATERNION")
        kind = f"<i{case['stride'] // 4}" if is_rounded else "u1"
        ours, theirs = (array(text, 1, kind).astype(int) for text in (driver.Decode(**case), case["decoded"]))
        assert np.abs(ours - theirs).max() <= is_rounded, (case["mode"], case["filter"])


def write_result(folder, change=lambda document: None, name="shards/0_0/exterior.glb"):
    """A quantized triangle, drawn three times by one turned node."""
    turns = np.array([[0, 0, 0, 1], [0, 0.6, 0, 0.8], [0.5, 0.5, 0.5, 0.5]], "<f4")
    parts = [
        (np.array([[0, 0, 0, 0], [3, 0, 0, 0], [0, 2, 0, 0]], "<i2"), {"type": "VEC3", "componentType": 5122}),
        (np.array([[0, 0, 127, 0]] * 3, "i1"), {"type": "VEC3", "componentType": 5120, "normalized": True}),
        (np.array([[0], [1], [2]], "<u4"), {"type": "SCALAR", "componentType": 5125}),
        (np.array([[0, 0, 0], [5, 1, 0], [-2, 0, 9]], "<f4"), {"type": "VEC3", "componentType": 5126}),
        (turns, {"type": "VEC4", "componentType": 5126}),
        (np.array([[1, 1, 1], [2, 2, 2], [1, 3, 0.5]], "<f4"), {"type": "VEC3", "componentType": 5126}),
    ]
    binary, views = b"", []
    for values, _ in parts:
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": values.nbytes})
        binary += values.tobytes()
    views[0]["byteStride"], views[1]["byteStride"] = 8, 4
    instances = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 3, "ROTATION": 4, "SCALE": 5}}}
    document = {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_mesh_quantization", *instances],
        "extensionsRequired": ["KHR_mesh_quantization", *instances],
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "translation": [7, 0, -4], "rotation": [0.8, 0, 0, 0.6], "extensions": instances}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2, "material": 0}]}],
        "materials": [{"name": "plain"}],
        "accessors": [{"bufferView": view, "count": 3, **about} for view, (_, about) in enumerate(parts)],
        "bufferViews": views,
        "buffers": [{"byteLength": len(binary)}],
    }
    change(document)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
    (folder / name).parent.mkdir(parents=True)
    (folder / name).write_bytes(header + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary)
    shard = {"region": [0, 0], "files": [{"path": name, "layer": "exterior", "lod": 0}]}
    (folder / "manifest.json").write_text(json.dumps({"format": 2, "shards": [shard]}))
    return folder / name


def test_instances_take_their_places_turns_and_scales(driver, tmp_path):
    (read,) = read_glbs([write_result(tmp_path)])
    plan = driver.Plan(folder=tmp_path)
    assert (len(plan["meshes"]), len(objects(plan["root"], role="Drawn"))) == (1, 1)
    assert differences(plan, plan["root"], read) == set()


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda document: document["extensionsRequired"].append("EXT_new"), "needs EXT_new"),
        (lambda document: document["accessors"][0].update(count=2), "its indices are damaged"),
        (lambda document: document["bufferViews"][2].update(byteOffset=9_999), "it is damaged"),
    ],
)
def test_a_glb_that_cannot_be_read_is_named(driver, tmp_path, change, problem):
    write_result(tmp_path, change)
    with pytest.raises(PlainError, match=f"exterior.glb cannot be read: .*{problem}"):
        driver.Plan(folder=tmp_path)


def test_a_newer_result_is_refused(driver, tmp_path):
    (tmp_path / "manifest.json").write_text('{"format": 99}')
    with pytest.raises(PlainError, match="Update the package"):
        driver.Plan(folder=tmp_path)

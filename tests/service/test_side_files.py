"""A model's side files travel to the service with it."""

import json

import cityloom
from tests.assets.fonts import font_file
from tests.assets.samples import Glb, image_file
from tests.pipeline.cities import grammar
from tests.service.processes import shard_hashes


def test_a_gltf_file_with_its_buffer_and_image_gives_the_shards_of_generate(user, tmp_path):
    glb = Glb(images=[{"uri": "C:\\Kit\\Maps\\Old%20Wall.PNG"}], textures=[{"source": 0}])
    glb.primitive(material={"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})
    table = {"grid": {"width": 1, "length": 1, "big_share": 0}, "models": {"small": ["hut.gltf"]}}
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps" / "old wall.png").write_bytes(image_file())
    (tmp_path / "hut.bin").write_bytes(glb.binary)
    (tmp_path / "hut.gltf").write_text(glb.text("hut.bin"))
    (spec := tmp_path / "spec.json").write_text(json.dumps(table))
    served = user.client.download(user.run(spec).id, tmp_path / "served")
    embedded = cityloom.generate(spec, tmp_path / "out", 1)
    assert (shard_hashes(served), served.files) == (shard_hashes(embedded), embedded.files)
    assert image_file() in [path.read_bytes() for path in (tmp_path / "served").rglob("*.png")]


def test_a_font_travels_with_its_grammar(user, tmp_path):
    rules = 'OWN = font("own.woff2")\n@rule("Block")\ndef block(s):\n    s.text("HOX", RED, OWN)\n'
    (tmp_path / "rules.py").write_text("from cityloom.rules import font\n" + grammar(rules))
    (tmp_path / "own.woff2").write_bytes(font_file(kind="woff2"))
    table = {"grid": {"width": 1, "length": 1, "goal": "Block"}, "grammars": ["rules.py"]}
    (spec := tmp_path / "spec.json").write_text(json.dumps(table))
    served = user.client.download(user.run(spec).id, tmp_path / "served")
    assert shard_hashes(served) == shard_hashes(cityloom.generate(spec, tmp_path / "out", 1))
    assert served.totals.triangles == 20

"""The bytes, ids and energy of a few small results, as one engine version must always give them."""

import hashlib
import json
import tempfile
from collections import defaultdict
from pathlib import Path

import cityloom
from cityloom.base.versions import ENGINE_VERSION
from cityloom.storage.manifest import PREVIEW, RECEIPT
from tests.released.archives import INPUTS
from tests.tools import ROOT

RECORD = Path(__file__).with_name("hashes.json")
SPECS = {name: INPUTS / f"{name}.toml" for name in ("portable", "web", "house", "footprints", "model")}
SPECS["osm"] = ROOT / "examples" / "riverside.toml"
SPECS["town"] = Path(__file__).with_name("town.toml")


def measure(name):
    """A hash for each kind of file, so that a failure says where to look.

    Left out are the preview, since zlib's builds differ; thumbnails, since BLAS rounds differently on each kind of
    processor; and receipts, which follow the wording of the library's rules.
    """
    with tempfile.TemporaryDirectory() as folder:
        manifest = cityloom.generate(SPECS[name], folder, 1)
        kinds = defaultdict(list, ids=[node["id"] for node in cityloom.open_result(folder).nodes()])
    for file in manifest.all_files():
        if file.path != PREVIEW and file.layer not in ("thumbnail", RECEIPT):
            kinds[file.layer or Path(file.path).stem.partition("-")[0]].append(file.sha256)
    hashes = {kind: hashlib.sha256(" ".join(kinds[kind]).encode()).hexdigest()[:16] for kind in sorted(kinds)}
    return hashes | {"energy": manifest.totals.energy}


def rewrite(record, version=ENGINE_VERSION):
    """Returns why not, if the record is of this version or a later one and would change."""
    earlier = json.loads(record.read_text()) if record.exists() else None
    today = {"engine": version, "specs": {name: measure(name) for name in SPECS}}
    if earlier and earlier != today and int(version) <= int(earlier["engine"]):
        return f"The results differ from those recorded for engine {earlier['engine']}: raise ENGINE_VERSION above it."
    record.write_text(json.dumps(today, indent=2) + "\n")
    return None

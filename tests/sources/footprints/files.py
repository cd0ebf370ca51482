"""Writes small files of footprints, and reads them without a child process."""

import json
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyogrio.raw
import pyproj
import shapely

from cityloom.sources.footprints.child import survey
from cityloom.sources.footprints.index import Index
from cityloom.sources.footprints.survey import SHARES, SKIPPED, Survey, request_for
from cityloom.spec.parser import parse_spec
from cityloom.storage.folder import FolderStore
from tests.pipeline.cities import grammar

HOME = (9.0, 48.0)
DRIVERS = {"geojson": "GeoJSON", "gpkg": "GPKG", "fgb": "FlatGeobuf", "zip": "ESRI Shapefile"}
PRISMS = grammar("""
    @rule("Prism")
    def prism(s, height=0.0):
        body = s.extrude(height if height > 0 else s.uniform(3, 9))
        body.top().fill(GREEN)
        for wall in body.sides():
            wall.fill(BLUE if wall.is_shared else RED)
""")


def lot(x, y=0, width=10, depth=8, home=HOME):
    """A rectangle in degrees, from metres east and north of `home`."""
    return in_degrees(shapely.box(x, y, x + width, y + depth), home)


def in_degrees(geometry, home=HOME):
    local = pyproj.Proj(proj="aeqd", lon_0=home[0], lat_0=home[1], ellps="WGS84")
    return shapely.transform(geometry, lambda points: np.column_stack(local(*points.T, inverse=True)))


def feature(geometry, id=None, **properties):
    mapping = geometry.__geo_interface__ if isinstance(geometry, shapely.Geometry) else geometry
    return {"type": "Feature", "properties": properties, "geometry": mapping} | ({} if id is None else {"id": id})


def write_geojson(path, features, **members):
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features} | members))
    return path


def write_layer(path, outlines, crs="EPSG:4326", columns=(), declared=True, **options):
    """In the format of the path's suffix. `outlines` are in degrees."""
    transformer, columns = pyproj.Transformer.from_crs("OGC:CRS84", crs, always_xy=True), dict(columns)
    moved = shapely.transform(outlines, lambda points: np.column_stack(transformer.transform(*points.T)))
    with tempfile.TemporaryDirectory() as folder:
        pyogrio.raw.write(
            Path(folder, "houses.shp") if path.suffix == ".zip" else path,
            shapely.to_wkb(moved),
            [np.asarray(values) for values in columns.values()],
            list(columns),
            driver=DRIVERS[path.suffix[1:]],
            crs=crs if declared else None,
            **{"geometry_type": "Unknown"} | options,
        )
        if path.suffix == ".zip":
            write_zip(path, {f"town/{part.name}": part.read_bytes() for part in Path(folder).iterdir()})
    return path


def write_zip(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def prisms(path, output=(), **footprints):
    """A spec that only extrudes."""
    return {
        "footprints": {"path": str(path), "goal": "Prism"} | footprints,
        "grammars": [{"name": "prisms.py", "source": PRISMS}],
        "output": {"lods": False} | dict(output),
    }


@dataclass
class Read:
    index: Index
    buildings: list
    skipped: list

    def attribute(self, name):
        """Each building's, by its source id."""
        return {one.attributes["source_id"]: one.attributes[name] for one in self.buildings}

    @property
    def reasons(self):
        return {entry["source_id"]: entry["reason"] for entry in self.skipped}


def read(path, output=(), **footprints):
    """What the child process would find, but with GDAL unrestricted."""
    with tempfile.TemporaryDirectory() as name, np.errstate(all="ignore"):
        index = survey(request_for(parse_spec(prisms(path, output, **footprints)), path), Path(name))
        assert Path(name, SHARES).stat().st_size == sum(share.length for share in index.shares)
        found = Survey(index, FolderStore(Path(name)))
        buildings = [one for share in index.shares for one in found.contents(share)]
        return Read(index, buildings, json.loads(found.files.read(SKIPPED))["skipped"])

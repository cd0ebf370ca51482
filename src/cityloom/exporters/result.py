"""What `cityloom.open_result` gives: a stored result, with the ways to write it in other forms."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Unpack

from cityloom.base.errors import InputError
from cityloom.exporters.folder import save, stem_for
from cityloom.exporters.request import ExportOptions, ExportRequest
from cityloom.exporters.selection import export_files
from cityloom.results.result import StoredResult


class Result(StoredResult):
    """What `generate` or a job wrote."""

    def floorplan(
        self,
        path: str | os.PathLike[str],
        building: str | None = None,
        area: Sequence[float] | None = None,
        *,
        floor: int | Sequence[int] = (),
        resolution: float = 0.05,
    ) -> dict[str, Any]:
        """Draw the first building that `portals` would give as a PNG, and write its JSON and rasters beside that.

        `floor` is one level or several, and `resolution` the rasters' metres a pixel. Returns the JSON.
        """
        from cityloom.exporters.floorplans import files, rasters  # loads shapely, which is slow to import

        rasters.check_resolution(resolution)
        interior = next(self.interiors(building, area), None)
        if interior is None:
            raise InputError("no furnished building is there")
        return files.write_plan(interior, Path(path), [floor] if isinstance(floor, int) else floor, resolution)

    def floorplans(
        self,
        folder: str | os.PathLike[str],
        building: str | None = None,
        area: Sequence[float] | None = None,
        *,
        floor: int | Sequence[int] = (),
        resolution: float = 0.05,
        progress: Callable[[int], None] | None = None,
    ) -> dict[str, Any]:
        """Do as `floorplan` for every building, and return their index. `progress` is told how many are done."""
        from cityloom.exporters.floorplans import files, rasters  # loads shapely, which is slow to import

        rasters.check_resolution(resolution)
        levels = [floor] if isinstance(floor, int) else floor
        return files.write_plans(self.interiors(building, area), Path(folder), levels, resolution, progress)

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        progress: Callable[[int], None] | None = None,
        **options: Unpack[ExportOptions],
    ) -> list[Path]:
        """Write the format that `path` ends in, and return the files. `progress` is told how many bytes are done.

        Everything is exported, or an `area`, or the `node` with an id, or `each` node of a name as a file of `format`
        in the folder `path`. Such an item stands about its own pivot unless `in_place`, and under a named node with
        `root`. `lod` is the level, and `interiors` can be turned off. `collider` is "none", "mesh" or "box", under the
        `naming` of "godot", "unreal" or "unity". `occluders` adds their boxes, and divides meshes by what they hide.

        `by` "building" or "item" writes a named hierarchy, in which `lods` gives each thing all its levels. `without`
        lists the names or roles of what is left out. `lightmap_uvs` adds a second set of UVs.
        """
        path = Path(path)
        request = ExportRequest.to(path, **options)
        return save(export_files(self, request, stem_for(path)), path, request, progress)

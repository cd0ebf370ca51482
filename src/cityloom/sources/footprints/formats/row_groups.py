"""Finds the rows of a GeoParquet file that lie near a box, and reads as little else as the file allows."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow
import shapely
from numpy.typing import NDArray

from cityloom.base import limits
from cityloom.geometry.primitives import Floats
from cityloom.sources.footprints import bbox
from cityloom.sources.footprints.errors import FootprintError

_BATCH_ROWS = 8_192
_SIDES = ("xmin", "ymin", "xmax", "ymax")
#: Overture's, in the releases that do not declare their column of boxes.
_USUAL_SIDES = (_SIDES, ("minx", "miny", "maxx", "maxy"))


class RowGroups:
    """`binary` turns the column of geometry into well-known binary. A box is in the file's own coordinates."""

    def __init__(self, file: Any, name: str, about: dict[str, Any], binary: Callable[[Any], NDArray[Any]]) -> None:
        self._file, self._name, self._binary = file, name, binary
        self._leaves = {column.path: place for place, column in enumerate(file.schema)}
        declared = about.get("covering", {}).get("bbox", {})
        usual = ([[column, side] for side in sides] for column in ("bbox", f"{name}_bbox") for sides in _USUAL_SIDES)
        choices = ([declared.get(side, []) for side in _SIDES], *usual)
        #: The column and the field of each side of the rows' boxes, if the file has them.
        self.sides = next((paths for paths in choices if all(map(self._is_field, paths))), [])

    def boxes(self) -> Floats:
        """Each group's, shape (groups, 4): from the file's statistics, or else from its rows."""
        boxes = np.array([self._stated_box(group) for group in range(self._file.num_row_groups)], float).reshape(-1, 4)
        unknown = np.flatnonzero(~(boxes[:, :2] <= boxes[:, 2:]).all(axis=1)).tolist()
        columns = sorted({path[0] for path in self.sides}) or [self._name]
        self._check_size(unknown, columns)
        for group in unknown:
            found = [bbox.around(self._row_boxes(batch)) for batch in self._batches(group, columns)]
            boxes[group] = bbox.around(np.array([box for box in found if box]).reshape(-1, 4)) or np.nan
        return boxes

    def batches(self, groups: Sequence[int], window: bbox.Box | None) -> Iterator[Any]:
        """The rows of those groups whose boxes meet the window."""
        self._check_size(groups, self._file.schema_arrow.names)
        for group in groups:
            for batch in self._batches(group, None):
                yield batch.filter(pyarrow.array(bbox.overlap(self._row_boxes(batch), window))) if window else batch

    def _is_field(self, path: list[str]) -> bool:
        return len(path) == 2 and ".".join(path) in self._leaves

    def _batches(self, group: int, columns: list[str] | None) -> Any:
        return self._file.iter_batches(_BATCH_ROWS, [group], columns, use_threads=False)

    def _stated_box(self, group: int) -> list[float | None]:
        chunks = self._file.metadata.row_group(group)
        if self.sides:
            stated = [chunks.column(self._leaves[".".join(path)]).statistics for path in self.sides]
            ends = zip(stated, ("min", "min", "max", "max"), strict=True)
            return [getattr(one, end) if one is not None and one.has_min_max else None for one, end in ends]
        own = chunks.column(self._leaves[self._name]).geo_statistics if self._name in self._leaves else None
        return [getattr(own, side, None) for side in _SIDES]

    def _row_boxes(self, batch: Any) -> Floats:
        if not self.sides:
            return np.asarray(shapely.bounds(shapely.from_wkb(self._binary(batch[self._name]), on_invalid="fix")))
        sides = [batch[path[0]] for path in self.sides]
        fields = [
            side.flatten()[side.type.get_field_index(path[1])] for side, path in zip(sides, self.sides, strict=True)
        ]
        return np.column_stack([field.to_numpy(zero_copy_only=False) for field in fields]).astype(float)

    def _check_size(self, groups: Sequence[int], columns: Sequence[str]) -> None:
        starts = tuple(f"{name}." for name in columns)
        leaves = [place for place, column in enumerate(self._file.schema) if f"{column.path}.".startswith(starts)]
        chunks = (self._file.metadata.row_group(group).column(leaf) for group in groups for leaf in leaves)
        if sum(chunk.total_uncompressed_size for chunk in chunks) > limits.UNZIPPED_BYTES:
            raise FootprintError(f"unpacks to more than the limit of {limits.UNZIPPED_BYTES:,} bytes")

"""The preview of a town on real ground: a block of earth, on which each pixel is the nearest of any thumbnail's."""

import numpy as np
from PIL import Image, ImageFilter

from cityloom.encode.depths import Depths
from cityloom.encode.raster import Canvas
from cityloom.encode.thumbnail import VIEW
from cityloom.engine.meter import Meter
from cityloom.geometry.primitives import Floats

_EARTH = np.array([150, 132, 110])
_SHADES = 32
#: In pixels. Of two things this near to each other, a later thumbnail's is shown; and the earth's leeway.
_TIE, _BEHIND = 1.0, 4.0


class Diorama:
    """`corners` are the least and the greatest coordinates in the view. The block's base is at y = `base`."""

    def __init__(self, size: tuple[int, int], corners: Floats, scale: float, base: float) -> None:
        self._low, self._scale, self._base = corners[0], scale, base
        self._scales = np.array([scale, scale, 2**29 / (corners[1, 2] - corners[0, 2])])
        self._nearest = np.full(size[::-1], -np.inf, np.float32)
        self._sides = Canvas(*size, Meter(None))

    def uncovered(self, depths: Depths, is_drawn: np.ndarray, mask: np.ndarray, left: int, top: int) -> np.ndarray:
        """Those of a resized thumbnail's pixels that nothing before it hides. `is_drawn` is of its own pixels."""
        self._draw_sides(depths.edges)
        sums, weights = (
            np.asarray(Image.fromarray(values).resize(mask.shape[::-1], Image.Resampling.BILINEAR))
            for values in (depths.nearness * is_drawn, is_drawn.astype(np.float32))
        )
        known = self._nearest[top : top + len(mask), left : left + mask.shape[1]]
        within = np.s_[: known.shape[0], : known.shape[1]]
        nearness, shown = (sums / weights.clip(1e-6))[within], mask & (weights > 1e-6)
        shown[within] &= nearness >= known - _TIE / self._scale
        known[shown[within]] = nearness[shown[within]]
        return np.asarray(shown)

    def finished(self, picture: Image.Image, background: tuple[int, int, int]) -> Image.Image:
        """With the block's sides, a smooth outline, and an even margin."""
        shade, pixels = self._sides.labels, np.array(picture)
        nearness = self._sides.nearness.astype(np.float32) / self._scales[2] + self._low[2]
        is_earth = (shade >= 0) & (nearness > self._nearest)
        pixels[is_earth] = _EARTH * (0.7 + 0.3 * shade[is_earth, None] / _SHADES)
        is_covered = is_earth | (pixels != background).any(axis=2)
        # Thumbnails of different scales can leave a pinhole on their seam.
        is_hole = ~is_covered[2:-2] & is_covered[:-4] & is_covered[4:]
        pixels[2:-2][is_hole] = pixels[:-4][is_hole]
        is_covered[2:-2] |= is_hole
        covered = Image.fromarray(is_covered).convert("L")
        outline = covered.filter(ImageFilter.GaussianBlur(1)).point(lambda share: max(0, 2 * share - 255))
        smooth = Image.composite(Image.fromarray(pixels), Image.new("RGB", picture.size, background), outline)
        (left, top, right, bottom), margin = covered.getbbox() or (0, 0, *picture.size), max(picture.size) // 50
        framed = Image.new(
            "RGB", (min(right - left + 2 * margin, picture.width), bottom - top + 2 * margin), background
        )
        framed.paste(smooth, ((framed.width - left - right) // 2, margin - top))
        return framed if framed.height <= max(picture.size) else smooth

    def _draw_sides(self, edges: Floats) -> None:
        """Where another shard's land goes on, it hides them. They are seen from behind too, under a steep far slope."""
        edges, aside = np.concatenate([edges, edges[:, ::-1]]), _BEHIND / self._scale
        x, z = np.abs(edges[:, 1] - edges[:, 0]).T[::2]
        shade, feet = (_SHADES * x / (x + z)).astype(np.int64), edges * (1, 0, 1) + (0, self._base, 0)
        # Their tops keep behind the land, or every seam would show. Further down they must cover tunnels' ends.
        for tops, forward in ((edges, -aside), (edges - (0, aside, 0), aside / 2)):
            quads = np.stack([tops[:, 0], feet[:, 0], feet[:, 1], tops[:, 1]])
            seen = ((quads[..., None, :] * VIEW).sum(axis=-1) - self._low + (0, 0, forward)) * self._scales
            corners = np.ascontiguousarray((seen - (0.5, 0.5, 0)).transpose(2, 0, 1), np.float32)
            self._sides.draw(corners[0], corners[1], corners[2], shade)

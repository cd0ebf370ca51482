"""How far a level may stray from full detail."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tolerance:
    """In metres, and square metres."""

    #: A part narrower than this is small, and one within this depth of a sheet lies on it.
    width: float
    depth: float
    #: The largest face that can be a window in a wall, and the largest that is lost in one whatever its width.
    opening: float
    speck: float
    #: A narrow face that is smaller than this goes wherever it is.
    crumb: float
    #: Faces this near are in one plane, and one that lies on another is this far in front of it.
    flush: float
    lift: float
    #: How many of a node's largest faces may swallow its small parts.
    sheets: int
    #: Whether colours are averaged, and clusters of round things become one.
    is_coarse: bool
    scale: float

    @classmethod
    def of(cls, level: int, scale: float) -> "Tolerance":
        """`scale` is 1 for a building or a city, and less for smaller things."""
        width, depth, speck, sheets = (0.4, 0.35, 0.3, 12) if level == 1 else (2.0, 1.6, 9.0, 24)
        opening, speck, crumb = (area * scale**2 for area in (12, speck, 0.1))
        flush, lift = 0.004 * scale, 0.05 * scale
        return cls(width * scale, depth * scale, opening, speck, crumb, flush, lift, sheets, level > 1, scale)

    @property
    def coarse(self) -> "Tolerance":
        return self.of(2, self.scale)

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
    #: Whether colours are averaged, and clusters of round things become one.
    is_coarse: bool

    @classmethod
    def of(cls, level: int, scale: float) -> "Tolerance":
        """`scale` is 1 for a city, and less for smaller things."""
        width, depth, speck = (0.4, 0.35, 0.3) if level == 1 else (2.0, 1.6, 9.0)
        opening, speck, crumb = (area * scale**2 for area in (12, speck, 0.1))
        return cls(width * scale, depth * scale, opening, speck, crumb, 0.004 * scale, 0.05 * scale, level > 1)

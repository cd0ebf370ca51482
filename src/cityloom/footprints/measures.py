"""Numbers and lengths as people type them."""

import math
import re
import unicodedata
from functools import lru_cache

FOOT = 0.3048
_UNITS = {"cm": 0.01, "mm": 0.001, "in": FOOT / 12, '"': FOOT / 12}
_UNITS |= dict.fromkeys(("m", "meter", "meters", "metre", "metres", "metros", "mts"), 1.0)
_UNITS |= dict.fromkeys(("'", "ft", "feet", "foot"), FOOT)
_NUMBER = r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]{1,3})?"
_MEASURE = re.compile(rf"(?:~|ca?\.?|approx\.?|about)? ?({_NUMBER}) ?([a-z]+|'|\")?\.?(?: ?({_NUMBER}) ?(?:\"|in\.?)?)?")
#: Between the parts of "3;4", "3-4" and "3 to 4".
_SEVERAL = re.compile(r";|(?<=[0-9]) ?(?:-|–| to ) ?(?=[0-9])")
#: "1,200" is 1.2 to some and 1200 to others.
_AMBIGUOUS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_LOOKALIKES = str.maketrans({"\u2019": "'", "\u2032": "'", "\u201d": '"', "\u2033": '"', "\u2212": "-"})


def measure(value: object, unit: float = 1.0) -> float | None:
    """A number, in metres if it names a unit and otherwise times `unit`. Of several, the greatest. None if unclear."""
    if isinstance(value, str):
        return _from_text(value, unit) if len(value) <= 100 else None
    if isinstance(value, list):
        return max(filter(None, (measure(item, unit) for item in value)), default=None)
    is_number = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300
    return value * unit if is_number else None  # type: ignore[operator]


@lru_cache(maxsize=4096)
def _from_text(text: str, unit: float) -> float | None:
    words = unicodedata.normalize("NFKC", text.translate(_LOOKALIKES)).replace("''", '"').casefold().split()
    parts = [part.strip() for part in _SEVERAL.split(" ".join(words)) if part.strip()]
    found = [match for part in parts if (match := _MEASURE.fullmatch(part))]
    if not found or len(found) < len(parts):
        return None
    lengths = []
    for match in found:
        number, name, inches = match.groups()
        scale = _UNITS.get(name or found[-1][2] or "", None if name or found[-1][2] else unit)  # "3-4 ft"
        if scale is None or _AMBIGUOUS.fullmatch(number) or (inches and (not name or scale != FOOT)):
            return None
        lengths.append(float(number.replace(",", ".")) * scale + float((inches or "0").replace(",", ".")) * FOOT / 12)
    return max(lengths) if math.isfinite(max(lengths)) else None

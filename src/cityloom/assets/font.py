"""A font as a value of the language, and the files of the default one."""

import hashlib
from dataclasses import InitVar, dataclass
from functools import cache
from typing import TYPE_CHECKING

import fontpkg_noto_sans
import fontpkg_rubik

if TYPE_CHECKING:
    from cityloom.assets.typeface import Typeface

NOTO_SANS = fontpkg_noto_sans.ROOT / "files" / "NotoSans[wdth,wght].ttf"
#: It has the Arabic and Hebrew that Noto Sans lacks.
RUBIK = fontpkg_rubik.ROOT / "files" / "Rubik[wght].ttf"


@dataclass(eq=False)
class LoadedFont:
    """A user's font. Its fields are what a receipt knows it by."""

    name: str
    sha256: str
    opened: InitVar["Typeface"]

    def __post_init__(self, opened: "Typeface") -> None:
        self.typeface = opened


@cache
def default_font_digest() -> str:
    """It changes with any new version of those files."""
    return hashlib.sha256(NOTO_SANS.read_bytes() + RUBIK.read_bytes()).hexdigest()[:16]

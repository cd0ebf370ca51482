"""When two names of goals or nodes are the same."""

import unicodedata


def folded(name: str) -> str:
    """A name without its letter case, and however its accents were typed."""
    return unicodedata.normalize("NFC", name.casefold())

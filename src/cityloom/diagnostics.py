"""What cityloom has to say about a user's input, and where."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

Severity = Literal["error", "warning", "suggestion", "note"]


@dataclass(frozen=True)
class Diagnostic:
    """One message. `line` and `column` count from 1, and are 0 where unknown; `key` is a place in a spec."""

    severity: Severity
    message: str
    file: str = ""
    line: int = 0
    column: int = 0
    key: str = ""
    source: str = ""
    hint: str = ""
    count: int = 1

    def __str__(self) -> str:
        position = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        text = ": ".join(part for part in (position, self.severity, self.key, self.message) if part)
        if self.hint:
            text += f"; {self.hint}"
        return text if self.count == 1 else f"{text} ({self.count:,} times)"


def merge(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Fold repeats of one message into its count, and order by place."""
    counts: dict[Diagnostic, int] = {}
    for diagnostic in diagnostics:
        single = replace(diagnostic, count=1)
        counts[single] = counts.get(single, 0) + diagnostic.count
    ordered = sorted(counts, key=lambda found: (found.file, found.line, found.column, found.key, found.message))
    return [replace(single, count=counts[single]) for single in ordered]


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A hint that names the known word nearest to a misspelt one, or "" if none is near."""
    spellings = {candidate.casefold(): candidate for candidate in sorted(known)}
    near = difflib.get_close_matches(word.casefold()[:100], spellings, n=1)
    return f"did you mean {spellings[near[0]]!r}?" if near else ""

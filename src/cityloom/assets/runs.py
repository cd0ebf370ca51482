"""A line of text as runs of one script and one direction, in the order in which they stand."""

import re
from itertools import accumulate, groupby
from typing import NamedTuple

#: Spaces, digits, punctuation and accents, which take the script of the letters beside them.
_OF_NO_SCRIPT = ("Zyyy", "Zinh", "Zzzz")


class TextRun(NamedTuple):
    #: In the order of reading.
    text: str
    #: As ISO 15924 names it.
    script: str
    #: Unicode's embedding level, which is odd from right to left.
    level: int


def runs_of(line: str) -> list[TextRun]:
    """From left to right. The line's first letter gives its direction."""
    if line.isascii():  # spares most jobs two imports
        return [TextRun(line, "Latn", 0)]
    runs = []
    for level, stretch in groupby(zip(line, _levels(line), strict=True), key=lambda pair: pair[1]):
        text = "".join(character for character, _ in stretch)
        for script, letters in groupby(zip(text, _scripts(text), strict=True), key=lambda pair: pair[1]):
            runs.append(TextRun("".join(character for character, _ in letters), script, level))
    # Unicode's rule L2: from the highest level down, whatever is at least so high is reversed.
    for level in range(max(run.level for run in runs), 0, -1):
        groups = groupby(runs, key=lambda run: run.level >= level)
        runs = [run for is_reversed, group in groups for run in list(group)[:: -1 if is_reversed else 1]]
    return runs


def _levels(line: str) -> list[int]:
    import bidi

    # Only its full algorithm knows brackets and isolates, and only this report has its levels, one for each byte.
    report = bidi.get_display(line, debug=True).rpartition(" levels: [")[2].partition("]")[0]
    levels = re.findall(r"\d+", report)
    return [int(levels[end - 1]) for end in accumulate(len(character.encode()) for character in line)]


def _scripts(text: str) -> list[str]:
    from fontTools.unicodedata import script

    own = list(map(script, text))
    first = next((found for found in own if found not in _OF_NO_SCRIPT), None)
    scripts = accumulate(own, lambda last, found: last if found in _OF_NO_SCRIPT else found, initial=first or "Zyyy")
    return list(scripts)[1:]

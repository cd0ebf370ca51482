"""Which features are buildings that stand above the ground."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, Self

from cityloom.base.measures import measure
from cityloom.base.names import look_up_tag, plain_key
from cityloom.sources.footprints import vocabulary
from cityloom.sources.footprints.properties import Tags, as_text
from cityloom.sources.footprints.vocabulary import (
    MAPPERS_KEYS,
    NO,
    NOT_STANDING,
    OTHER_THINGS,
    UNDERGROUND,
    YES,
    Said,
    facts_in,
    word_of,
)
from cityloom.spec.sources import Footprints

NOT_SELECTED = "is not among those that footprints.where selects"
_OSM_ELEMENT = re.compile(r"(way|relation)/[0-9]+")


def has_building_tags(tags: Sequence[Tags], *facts: str) -> bool:
    """Whether a file marks its buildings, as OpenStreetMap does. One that does not holds nothing else."""
    names = {name for found in tags for name in found}
    return any(facts_in({name: ""}).get(fact) for name in names for fact in facts)


def is_part(tags: Tags) -> bool:
    return word_of(facts_in(tags), "part") not in ("", *NO)


def reasons_to_skip(source_ids: Sequence[str], tags: Sequence[Tags], options: Footprints) -> Iterator[str]:
    """For each feature, why it is not built, or ""."""
    wanted = {
        plain_key(column): {plain_key(as_text(one) or "") for one in (values if isinstance(values, list) else [values])}
        for column, values in options.where.items()
    }
    judged = [_without(one, wanted.keys()) for one in tags] if wanted else tags
    file = _File.of(judged)
    for source_id, found, rest in zip(source_ids, tags, judged, strict=True):
        if all(plain_key(look_up_tag(found, column) or "") in values for column, values in wanted.items()):
            yield _reason(source_id, rest, options.height, file)
        else:
            yield NOT_SELECTED


def _without(tags: Tags, columns: Collection[str]) -> Tags:
    """What the spec has chosen by a column is not judged by that column, and chosen by `building` it is one."""
    rest = {name: text for name, text in tags.items() if plain_key(name) not in columns}
    return rest | {"building": "yes"} if "building" in columns else rest


class _File(NamedTuple):
    """How a file tells its buildings from its other features."""

    marks_buildings: bool
    has_a_theme_of_buildings: bool
    #: A file of nothing but plans, or of a lost quarter, is meant to be built.
    has_some_that_stand: bool

    @classmethod
    def of(cls, tags: Sequence[Tags]) -> Self:
        names = {name for found in tags for name in found}

        def words(fact: str) -> set[str]:
            columns = [name for name in names if facts_in({name: ""}).get(fact)]
            return {plain_key(text) for text in {found.get(name, "") for name in columns for found in tags}}

        return cls(
            has_building_tags(tags, "building", "part"),
            any(map(_is_buildings, words("theme"))),
            bool(words("status") - NOT_STANDING),
        )


def _is_buildings(theme: str) -> bool:
    return not {"building", "buildings", "glasshouse"}.isdisjoint(theme.split(";"))


def _reason(source_id: str, tags: Tags, height_column: str | None, file: _File) -> str:
    facts = facts_in(tags)
    sizes = [said.text for fact in ("height", "levels", "roof_height", "roof_levels") for said in facts[fact]]
    sizes.append((height_column and look_up_tag(tags, height_column)) or "")
    has_size = any((measure(text) or 0) > 0 for text in sizes)
    marks, theme = {word_of(facts, "building"), word_of(facts, "part")} - {""}, word_of(facts, "theme")
    if marks & NOT_STANDING or (file.has_some_that_stand and word_of(facts, "status") in NOT_STANDING):
        return "is a building that does not stand"
    if marks <= NO and (
        word_of(facts, "building") in NO
        or (file.has_a_theme_of_buildings and theme and not _is_buildings(theme))
        or (file.marks_buildings and _is_another_thing(source_id, tags, facts, has_size))
    ):
        return "is not a building"
    return "is underground" if _is_underground(facts, has_size) else ""


def _is_another_thing(source_id: str, tags: Tags, facts: dict[str, list[Said]], has_size: bool) -> bool:
    """Whether a feature that is not marked as a building is known to be none."""
    if word_of(facts, "man_made") in vocabulary.MAN_MADE:
        return False
    if any(OTHER_THINGS.fullmatch(plain_key(name)) for name in tags):
        return True
    has_an_elements_id = any(map(_OSM_ELEMENT.fullmatch, (source_id, tags.get("@id", ""))))
    return not has_size and (has_an_elements_id or any(MAPPERS_KEYS.fullmatch(plain_key(name)) for name in tags))


def _is_underground(facts: dict[str, list[Said]], has_size: bool) -> bool:
    if word_of(facts, "location") in UNDERGROUND or word_of(facts, "is_underground") in YES:
        return True
    if word_of(facts, "is_underground") in NO:  # Overture's `level` only says what is drawn over what
        return False

    def number(fact: str) -> float | None:
        return measure(facts[fact][0].text) if facts[fact] else None

    is_sunk, has_a_garage_below = (number("layer") or 0) < 0, word_of(facts, "parking") == "underground"
    is_the_garage = has_a_garage_below and (is_sunk or word_of(facts, "building") in vocabulary.GARAGES)
    if is_the_garage or word_of(facts, "use") == "tiefgarage" or (is_sunk and word_of(facts, "tunnel") in YES):
        return True
    # A building under a bridge, or one with a garage below it, has these too, and then also a size.
    has_only_cellars = number("levels") == 0 and (number("levels_below") or 0) > 0
    return not has_size and (has_only_cellars or is_sunk or has_a_garage_below)

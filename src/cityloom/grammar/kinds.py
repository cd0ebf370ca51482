"""The kinds of value in the language, and what the checker can know of a value before anything runs."""

from dataclasses import dataclass
from enum import StrEnum
from functools import reduce

# Beyond this, the checker forgets the details of a value, so that no grammar can make it slow.
MOST_DETAIL = 300


class Kind(StrEnum):
    """A kind of value, named as messages name it."""

    ANY = "a value"
    NUMBER = "a number"
    FLAG = "True or False"
    TEXT = "a string"
    NONE = "None"
    MATERIAL = "a material"
    MODEL = "a model"
    FONT = "a font"
    SPACE = "a space"
    PROGRAMME = "a programme"
    SIZE = "a size from flex() or rel()"
    SHAPE = "a shape"
    VECTOR = "a vector"
    LIST = "a list"
    DICT = "a dict"
    SERIES = "a sequence"


NUMERIC = frozenset({Kind.NUMBER, Kind.FLAG})
SEQUENCES = frozenset({Kind.LIST, Kind.SERIES, Kind.VECTOR})


@dataclass(frozen=True)
class Type:
    """A kind, with the details that goal look-up and unpacking need."""

    kind: Kind
    #: For a string: all that it can be, if that is known.
    texts: frozenset[str] | None = None
    #: For a container: each item's type if `exact`, else one type for them all.
    items: tuple["Type", ...] = ()
    exact: bool = False
    #: Whether looping over this is a loop over a shape's children.
    children: bool = False
    detail: int = 1

    @property
    def item(self) -> "Type":
        return join(*self.items) if self.items else ANY

    def could_be(self, kinds: frozenset[Kind]) -> bool:
        return self.kind is Kind.ANY or self.kind in kinds


ANY, NUMBER, FLAG, NONE = Type(Kind.ANY), Type(Kind.NUMBER), Type(Kind.FLAG), Type(Kind.NONE)
TEXT, SHAPE = Type(Kind.TEXT), Type(Kind.SHAPE)
VECTOR = Type(Kind.VECTOR, items=(NUMBER,) * 3, exact=True)


def text_type(texts: frozenset[str]) -> Type:
    small = len(texts) <= MOST_DETAIL and all(len(text) <= MOST_DETAIL for text in texts)
    return Type(Kind.TEXT, texts) if small else TEXT


def container(kind: Kind, *items: Type, exact: bool = False, children: bool = False) -> Type:
    detail = 1 + sum(item.detail for item in items)
    if detail > MOST_DETAIL:
        return Type(kind)
    return Type(kind, items=items, exact=exact, children=children, detail=detail)


def join(*types: Type) -> Type:
    """The type of a value that may have any of these types."""
    return reduce(_join, types)


def _join(one: Type, other: Type) -> Type:
    if one == other:
        return one
    if one.kind is not other.kind:
        # None is never a goal's name, so the other side's strings are still all the names that it can be.
        some = other if one.kind is Kind.NONE else one if other.kind is Kind.NONE else ANY
        return Type(Kind.ANY, some.texts)
    if one.kind in (Kind.TEXT, Kind.ANY):
        if one.texts is None or other.texts is None:
            return Type(one.kind)
        return Type(one.kind, text_type(one.texts | other.texts).texts)
    children = one.children or other.children
    if one.exact and other.exact and len(one.items) == len(other.items):
        return container(one.kind, *map(_join, one.items, other.items), exact=True, children=children)
    return container(one.kind, _join(one.item, other.item), children=children)

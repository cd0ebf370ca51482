"""The tables that select nodes of the parse tree."""

import hashlib
import json
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from cityloom.base import limits
from cityloom.spec.values import NOT_A_FLAG, Area, JsonTable, KeyedError, Name, Offset, ParamValue, Share, Table


def _digits_as_text(entry: object) -> object:
    """Many files number their features, and `source_id` is that number as text."""
    return str(entry) if type(entry) is int else entry


#: A node's id or a source id.
NodeId = Annotated[str, Field(min_length=1, max_length=limits.TEXT_LENGTH), BeforeValidator(_digits_as_text)]
_Attributes = Annotated[dict[Name, ParamValue], Field(max_length=limits.EDITED_ATTRIBUTES)]


class ModelPath(Table):
    """A model beside the spec. A bare path stands for one with no other key."""

    path: Name
    simpler: Annotated[list[Name], Field(max_length=limits.SIMPLER_VERSIONS)] = []
    unit: Literal["auto", "m", "cm", "mm", "in", "ft", "yd"] = "auto"
    up: Literal["auto", "y", "z"] = "auto"

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, entry: Any) -> Any:
        return {"path": entry} if isinstance(entry, str) else entry


class Landmark(ModelPath):
    """A model that stands on a node, at its true size unless it is to `fit`, and turned by so many degrees."""

    fit: bool = False
    turn: Annotated[float, Field(ge=-360, le=360), NOT_A_FLAG] = 0.0

    @property
    def goal(self) -> str:
        """That of the rule which places it. It stays the same whatever other landmarks come and go."""
        return f"landmark_{_digest([self.path, self.simpler, self.unit, self.up])}"


class Selector(Table):
    """Selects the nodes that pass all of its tests."""

    id: NodeId | None = None
    node: Name | None = None
    where: _Attributes = {}
    area: Area | None = None

    @model_validator(mode="after")
    def _selects(self) -> Self:
        if not (self.id or self.node or self.where or self.area):
            raise KeyedError("node", "this key is required, unless id, where or area selects the nodes")
        return self

    @cached_property
    def digest(self) -> str:
        """What receipts know it by, wherever it stands in its list."""
        return _digest([type(self).__name__, self.model_dump(mode="json", exclude_defaults=True)])


class Attachment(Selector):
    """An empty glTF node, with the user's data, at every node that it selects."""

    name: Name | None = None
    data: JsonTable = {}
    offset: tuple[Offset, Offset, Offset] = (0.0, 0.0, 0.0)
    share: Share = 1.0


class Edit(Selector):
    """Sets attributes on, gives another goal or a model to, or removes the nodes that it selects."""

    set: _Attributes = {}
    goal: Name | None = None
    model: Landmark | None = None
    remove: bool = False

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if self.remove and (self.set or self.goal or self.model):
            raise KeyedError("remove", "cannot go with set, goal or model, as nothing is left to change")
        if self.goal and self.model:
            raise KeyedError("model", "cannot go with goal: a node has one or the other")
        if not (self.set or self.goal or self.model or self.remove):
            raise ValueError("does nothing: give set, goal, model or remove = true")
        return self


def check_edits(edits: list[Edit]) -> list[Edit]:
    """Every shard tries each edit that has no id, and every node carries each attribute that any edit names."""
    if sum(edit.id is None for edit in edits) > limits.EDITS_WITHOUT_ID:
        raise ValueError(f"at most {limits.EDITS_WITHOUT_ID} edits may have no id")
    if len({name for edit in edits for name in (*edit.set, *edit.where)}) > limits.EDITED_ATTRIBUTES:
        raise ValueError(f"the edits together may set and test at most {limits.EDITED_ATTRIBUTES} attributes")
    if len({edit.model.goal for edit in edits if edit.model}) > limits.ASSETS:
        raise ValueError(f"the edits together may place at most {limits.ASSETS} different models")
    return edits


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]

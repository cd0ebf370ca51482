"""The tables that select nodes of the parse tree."""

from cityloom.spec.values import Area, Name, ParamValue, Table


class Edit(Table):
    """Sets attributes on, gives another goal to, or removes the nodes that it selects."""

    id: str | None = None
    node: Name | None = None
    where: dict[Name, ParamValue] = {}
    area: Area | None = None
    set: dict[Name, ParamValue] = {}
    goal: Name | None = None
    remove: bool = False

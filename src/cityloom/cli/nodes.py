"""What the three `nodes` commands share: their options, and their output."""

import json
import os
import sys
from collections.abc import Callable, Iterable
from typing import Annotated

import typer

from cityloom.cli.report import AlwaysJson
from cityloom.results.filters import NodeFilters, condition

_Command = Callable[[str, list[str], NodeFilters], None]


def nodes_command(group: typer.Typer, metavar: str, meaning: str) -> Callable[[_Command], None]:
    """Makes a group's `nodes` from a function of its argument, the names and the other filters."""

    def add(command: _Command) -> None:
        @group.command(help=command.__doc__)
        def nodes(
            source: Annotated[str, typer.Argument(metavar=metavar, help=meaning)],
            name: Annotated[list[str] | None, typer.Option(help="Only nodes of this name. May be repeated.")] = None,
            role: Annotated[str | None, typer.Option(help="Only nodes with this role, such as building.")] = None,
            ontology: Annotated[
                str | None, typer.Option(metavar="A/B", help="Only a B below an A; * is any name.")
            ] = None,
            where: Annotated[
                list[str] | None, typer.Option(metavar="KEY=VALUE", help="An attribute. May be repeated.")
            ] = None,
            area: Annotated[
                tuple[float, float, float, float] | None,
                typer.Option(metavar="X_MIN Z_MIN X_MAX Z_MAX", help="Only nodes whose centre is here."),
            ] = None,
            id: Annotated[str | None, typer.Option("--id", metavar="ID", help="Only this node.")] = None,
            parent: Annotated[str | None, typer.Option(metavar="ID", help="Only this node's children.")] = None,
            roots: Annotated[bool, typer.Option("--roots", help="Only nodes with no parent.")] = False,
            at: Annotated[
                tuple[float, float, float] | None,
                typer.Option(metavar="X Y Z", help="Only the node at this point, and its ancestors."),
            ] = None,
            as_json: AlwaysJson = True,
        ) -> None:
            values = dict(map(condition, where or ()))
            filters = NodeFilters(
                role=role, ontology=ontology or "", where=values, area=area, id=id, parent=parent, roots=roots, at=at
            )
            command(source, name or [], filters)

    return add


def print_lines(records: Iterable[object]) -> bool:
    """Print each as a line of JSON, and say whether there were any."""
    return print_texts(json.dumps(record) + "\n" for record in records)


def print_texts(texts: Iterable[str]) -> bool:
    found = False
    try:
        for text in texts:
            found = True
            sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return found

"""`streets`: a result's network of streets."""

import json
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

import cityloom
from cityloom.base.diagnostics import Diagnostic
from cityloom.cli.nodes import print_lines, print_texts
from cityloom.cli.report import AlwaysJson, print_diagnostics
from cityloom.cli.results import ResultArgument

app = typer.Typer()
StreetArea = Annotated[
    tuple[float, float, float, float] | None,
    typer.Option(metavar="X_MIN Z_MIN X_MAX Z_MAX", help="Only streets that reach into this area."),
]


@app.command()
def streets(
    result: ResultArgument,
    area: StreetArea = None,
    geojson: Annotated[bool, typer.Option("--geojson", help="Print one GeoJSON document, in degrees.")] = False,
    as_json: AlwaysJson = True,
) -> None:
    """Print each stretch of street between two junctions, one JSON object a line."""
    opened = cityloom.open_result(result)
    if geojson:
        print_texts(_collection(opened.street_features(area), opened.manifest.credit))
    else:
        print_lines(opened.streets(area))
    if area is None and next(opened.streets(), None) is None:
        hint = "streets come from [osm], and from a [grid] of the library's tiles"
        print_diagnostics([Diagnostic("warning", "has no streets", opened.store.location, hint=hint)])


def _collection(features: Iterable[object], credit: str | None) -> Iterator[str]:
    """A feature a line, so that none has to be kept."""
    head = {"type": "FeatureCollection"} | ({"copyright": credit} if credit else {})
    yield json.dumps(head).removesuffix("}") + ', "features": ['
    for number, feature in enumerate(features):
        yield (",\n" if number else "\n") + json.dumps(feature)
    yield "\n]}\n"

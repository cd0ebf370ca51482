"""Which formats this service can write."""

from importlib.util import find_spec

from fastapi import APIRouter

from cityloom.base.diagnostics import Diagnostic
from cityloom.base.errors import InputError
from cityloom.exporters import FORMATS
from cityloom.service.api.context import Caller
from cityloom.wire.results import ExportFormats

router = APIRouter(tags=["results"])

#: A module that each extra installs. It is only looked for, since the API's own process never needs it.
_MODULES = {"usd": "pxr"}


@router.get("/v1/export-formats", summary="List the formats of exports")
def export_formats(caller: Caller) -> ExportFormats:
    """The endings that this service can write, which depend on the extras that it has installed."""
    return ExportFormats(formats=list(filter(_is_written, FORMATS)))


def check_written(format: str) -> None:
    if not _is_written(format):
        extra = f"cityloom[{FORMATS[format].extra}]"
        hint = f"ask its operator to install {extra}, or download the result and export it on your own computer"
        raise InputError(Diagnostic("error", f"this service cannot write {format}", key="format", hint=hint))


def _is_written(format: str) -> bool:
    extra = FORMATS[format].extra
    return extra is None or find_spec(_MODULES[extra]) is not None

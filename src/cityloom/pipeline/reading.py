"""Which files some grammars read, so that they can be sent to a service."""

from collections.abc import Mapping
from pathlib import Path

from cityloom.assets.files import Files
from cityloom.engine.derive import Engine
from cityloom.errors import InputError
from cityloom.grammar.files import compile_grammar
from cityloom.grammar.program import Program
from cityloom.pipeline.planning import in_the_spec
from cityloom.spec import Grammar


def files_read_by(grammars: list[Grammar], params: Mapping[str, object], folder: Path) -> dict[str, dict[str, str]]:
    """For each grammar that reads any, the SHA-256 of its files by name. Only its top level can read one.

    A grammar's faults are left for the service to report, unless it has tried to open a file: there, the reason
    could only be that the file was not sent.
    """
    tables: dict[str, dict[str, str]] = {}
    for grammar in grammars:
        module, files = compile_grammar(grammar, params), Files(folder)
        if module.source.has_errors:
            continue
        try:
            Engine(Program([module], {}), params, files)
        except InputError as error:
            if files.opened:
                raise InputError(*map(in_the_spec, error.diagnostics)) from None
        tables |= files.digests
    return tables

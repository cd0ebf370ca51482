"""The compiled library that is kept on disk."""

import ast

import pytest

from cityloom.grammar import files
from cityloom.grammar.files import compile_file, library_modules, library_texts
from cityloom.grammar.precompiled import precompiled
from cityloom.grammar.signatures import IMPORTABLE
from cityloom.grammar.text import GrammarFile

TEXT = 'from cityloom.rules import flex, rule\n\n@rule("A")\ndef a(s):\n    s.goal("B")\n'


class Library:
    """One file, with a count of how often it is compiled."""

    def __init__(self, path):
        self.path, self.compiled = path, 0

    def load(self, text=TEXT):
        def compile_one(name):
            self.compiled += 1
            return compile_file(GrammarFile(name, text), {}, {})

        return precompiled({"a": text}, compile_one, self.path)

    def asks_for(self, text=TEXT):
        return [request.name for request in self.load(text)["a"].rules[0].requests]


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "__pycache__" / "library.pickle")


def test_it_is_compiled_once_and_keeps_the_built_ins_themselves(library):
    assert library.asks_for() == library.asks_for() == ["B"]
    assert library.load()["a"].names["flex"] is IMPORTABLE["flex"]
    assert library.compiled == 1
    assert list(library.path.parent.iterdir()) == [library.path]


def test_an_edit_is_compiled_again(library):
    library.load()
    assert library.asks_for(TEXT.replace('"B"', '"C"')) == ["C"]


def test_another_compiler_compiles_again(library, monkeypatch):
    library.load()
    monkeypatch.setattr("cityloom.grammar.precompiled._COMPILER", b"another")
    library.load()
    assert library.compiled == 2


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"B", b"C")])
def test_a_damaged_file_is_replaced(library, damage):
    library.load()
    library.path.write_bytes(damage(library.path.read_bytes()))
    assert library.asks_for() == library.asks_for() == ["B"]
    assert library.compiled == 2


def test_nothing_is_compiled_ahead_where_it_cannot_be_kept(tmp_path):
    (tmp_path / "file").touch()
    library = Library(tmp_path / "file" / "__pycache__" / "library.pickle")
    assert (library.load(), library.compiled) == ({}, 0)


def test_the_kept_library_is_the_one_that_compiling_gives(tmp_path):
    def facts(module):
        return (
            [(rule.label, [(found.name, found.call.lineno) for found in rule.requests]) for rule in module.rules],
            [(ast.dump(function.node), function.flow.variables) for function in module.functions],
            (list(module.sites.values()), sorted(module.params), module.marks, list(module.source.diagnostics)),
        )

    # A param that no file declares gives modules of their own, which have never run.
    def compile_one(name):
        return files._compiled(name, frozenset({("unused", "")}))

    compiled, kept = (precompiled(library_texts(), compile_one, tmp_path / "library.pickle") for _ in range(2))
    assert compiled.keys() == library_texts().keys()
    for name, module in compiled.items():
        assert kept[name] is not module
        assert facts(kept[name]) == facts(module)


def test_a_string_that_only_a_users_grammar_reads_needs_no_compiling():
    assert library_modules(["Tile"], {"my_own_word": "oak"}) == library_modules(["Tile"], {})

"""The language server follows a grammar's imports."""

from tests.editing.editor import covered

HEAD = "from cityloom.rules import rule\n"
PARTS = HEAD + 'from sizes import *\ndef arch(s, width=WIDTH):\n    """Spans a gap."""\n'
GATE = HEAD + 'from parts import WIDTH, arch as span\n@rule("Gate")\ndef gate(s):\n    span(s, WIDTH)\n'
SIZES = "DEPTH, WIDTH = 1, 3\n"


def test_an_unsaved_import_is_checked_and_its_error_shown_at_the_import(editor):
    editor.save("a/sizes.py", SIZES)
    editor.save("a/parts.py", PARTS)
    assert editor.check("a/gate.py", GATE) == []
    editor.type("a/parts.py", PARTS + "    s.extrud(3)\n")
    (found,) = editor.diagnostics("a/gate.py")
    assert found.range.start.line == 1
    assert found.message == "in parts.py:5:5: a shape has no method 'extrud'; did you mean 'extrude'?"


def test_an_imported_name_leads_to_its_definition(editor):
    editor.save("b/sizes.py", SIZES)
    editor.save("b/parts.py", PARTS)
    for old, new, name, text, word in (
        ("span(", "sp‸an(", "parts", PARTS, "arch"),
        ("WIDTH)", "WID‸TH)", "sizes", SIZES, "WIDTH"),
        ("parts", "pa‸rts", "parts", PARTS, ""),
    ):
        (place,) = editor.ask("definition", "b/gate.py", GATE.replace(old, new))
        assert (place.uri, covered(text, place.range)) == (editor.uri(f"b/{name}.py"), word)
    hover = editor.ask("hover", "b/gate.py", GATE.replace("span(", "sp‸an(")).contents.value
    assert "arch(s, width=WIDTH)" in hover
    assert "Spans a gap" in hover

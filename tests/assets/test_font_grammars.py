"""Grammars that read fonts."""

import pytest

import cityloom
from cityloom.assets.lettering import letter
from cityloom.base.errors import CityloomError
from tests.assets.fonts import GLYPHS, font_file
from tests.pipeline.cities import city, grammar, nodes_of, snapshot

SIGNS = "from cityloom.rules import font\n" + grammar("""
    OWN = font("Schriften/Süß.ttf")

    @rule("Block")
    def block(s, col=0):
        s.goal("Sign", face=[OWN, None][col])

    @rule("Sign")
    def sign(s, face=None):
        s.text("HOX", RED, font=face)
""")


@pytest.fixture
def generate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Schriften").mkdir()

    def run(data, source=SIGNS, out="out"):
        (tmp_path / "Schriften" / "Süß.ttf").write_bytes(data)
        return cityloom.generate(city(2, 1, source, region_size=60), tmp_path / out, workers=1)

    return run


def test_a_grammar_letters_in_its_own_font_and_a_changed_file_is_noticed(generate, tmp_path):
    data = font_file()
    own, default = generate(data).shards
    assert (own.triangles, default.triangles) == (2 + 8 + 10, len(letter("HOX").triangles))
    assert [node["attributes"].get("face") for node in nodes_of(tmp_path / "out", "Sign")] == [
        "Schriften/Süß.ttf",
        None,
    ]
    assert generate(data).totals.reused == 2
    changed = generate(font_file(GLYPHS | {"O": GLYPHS["H"]}))
    assert changed.rebuilt == {"file 'Schriften/Süß.ttf' of rules.py changed": 2}
    assert changed.shards[0].triangles == 2 + 2 + 10


def test_another_version_of_the_default_font_rebuilds(generate, monkeypatch):
    generate(data := font_file())
    monkeypatch.setattr("cityloom.pipeline.dependencies.default_font_digest", lambda: "next")
    assert generate(data).rebuilt == {"the default font changed": 2}


def test_what_a_process_has_cached_changes_neither_bytes_nor_energy(generate, tmp_path):
    source, data = SIGNS.replace("HOX", "HOXǅ"), font_file()
    assert generate(data, source, "cold").totals.energy == generate(data, source, "warm").totals.energy
    assert snapshot(tmp_path / "cold") == snapshot(tmp_path / "warm")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Schriften/", "../", "is outside the folder"),
        ("Süß", "other", "cannot be read"),
        ("font=face", 'font=font("Schriften/Süß.ttf")', "a font must be read at the top"),
        ("font=face", 'font="a.ttf"', "needs None or a font for 'font', not a string"),
        ('"HOX"', "str(OWN)", "a font cannot be written as text"),
    ],
)
def test_a_font_that_is_misused_is_an_error(generate, old, new, message):
    with pytest.raises(CityloomError, match=message):
        generate(font_file(), SIGNS.replace(old, new))

"""Imports on a service: files that travel with a job, and stored grammars that it pins."""

import pytest

from cityloom import InputError
from cityloom.client.session import RefusedError
from cityloom.service.repository.resolver import load_plan
from tests.grammar.test_imports import FILES, generate
from tests.pipeline.cities import manifest_of
from tests.service.repository.people import HUT_FILES, fulfil, names_in, pins_of, thing, write_files


def parts(mark):
    top = 'HUT = model("models/hut.obj")\ndef arch(s):\n    s.goal("_Stone")\n    s.goal("Keystone")\n'
    return top + fulfil("_Stone", mark) + fulfil("Keystone", "Key") + fulfil("Unasked", "Never", "Nowhere")


def gate(origin="parts"):
    return f'from {origin} import arch\n@rule("Gate")\ndef gate(s):\n    arch(s)\n'


def save_parts(person, mark="First", visibility=None, **options):
    return person.save("parts", parts(mark), visibility, files=person.table(HUT_FILES), **options)


def test_imported_files_travel_with_a_job_and_give_what_generate_does(ada, tmp_path):
    (local,) = manifest_of(generate(tmp_path, FILES))["shards"]
    spec = ada.client.prepare(tmp_path / "spec.toml")
    assert set(spec.grammars[0].files) == {"parts.py", "kit/huts.py", "kit/hut.obj"}
    plan = load_plan(ada.plan(spec.model_dump()).to_bytes(), ada.store, ada.id)
    assert [file.sha256 for file in ada.build(plan).files] == [file["sha256"] for file in local["files"]]


def test_a_stored_import_is_pinned_and_brings_the_rules_that_it_needs(ada, bob):
    save_parts(bob, visibility="shared")
    assert ada.save("gate", gate("bob.parts")).diagnostics == []
    first = ada.plan(thing("Gate"))
    assert pins_of(first) == [("ada/gate@1", "mine"), ("bob/parts@1", "import")]
    save_parts(bob, "Second", base_version=1)
    assert names_in(load_plan(first.to_bytes(), ada.store, ada.id)) == {"Gate", "_Stone", "First", "Keystone", "Key"}
    assert "Second" in names_in(ada.plan(thing("Gate")))
    assert "First" in names_in(ada.plan(thing("Gate", grammars=["bob/parts@1"])))


def test_a_jobs_own_text_imports_from_the_repository_and_stands_in_for_it(ada):
    save_parts(ada)
    assert pins_of(ada.plan(thing("Gate", gate(), restrict=[]))) == [("ada/parts@1", "import")]
    assert pins_of(ada.plan(thing("Gate", gate()))) == [("ada/parts@1", "mine")]
    assert names_in(ada.plan(thing("Yard", gate() + fulfil("Yard", "Own"), restrict=[]))) == {"Yard", "Own"}
    ada.save("gate", gate())
    draft = thing("Gate", 'def arch(s):\n    s.mark("Draft")\n')
    draft["grammars"][0]["replaces"] = "ada/parts"
    assert names_in(ada.plan(draft)) == {"Gate", "Draft"}


def test_a_private_grammar_cannot_be_told_from_none_and_serves_no_strangers(ada, bob, eve):
    def told():
        return eve.client.check_grammar("from ada.parts import arch").diagnostics

    before = told()
    save_parts(ada)
    assert told() == before
    assert "there is no grammar ada/parts that you can see" in before[0].message

    (warning,) = ada.save("gate", gate(), "team:props").diagnostics
    assert "not all who can see this grammar can see ada/parts" in warning.message
    with pytest.raises(InputError, match=r"ada/gate:5:1: .*there is no grammar ada/parts that both you and"):
        bob.plan(thing("Gate"))

    ada.client.label_grammar("parts", visibility="shared")
    eve.save("gate", gate("ada.parts"), "shared")
    ada.client.label_grammar("parts", visibility="private")
    with pytest.raises(InputError, match=r"eve/gate:5:1: .*there is no grammar ada/parts that both you and"):
        ada.plan(thing("Gate", grammars=["eve/gate"]))


def test_pushing_needs_the_imports_first_and_refuses_a_circle(ada, tmp_path):
    write_files(tmp_path, {"sizes.py": "WIDTH = 3\n", "gate.py": "from sizes import WIDTH\nHALF = WIDTH / 2\n"})
    with pytest.raises((InputError, RefusedError), match="there is no grammar ada/sizes"):
        ada.client.push_grammar(tmp_path / "gate.py")
    for name in ("sizes.py", "gate.py"):
        ada.client.push_grammar(tmp_path / name)
    assert ada.client.grammar("gate").files == {}
    (found,) = ada.client.check_grammar("\nfrom gate import HALF\nWIDTH = 3", name="sizes").diagnostics
    assert (found.file, found.line) == ("ada/sizes", 2)
    assert "ada/sizes imports ada/gate imports ada/sizes" in found.message

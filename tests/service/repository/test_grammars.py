"""Saving, reading, listing and deleting grammars."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from cityloom import InputError
from cityloom.base import limits
from cityloom.service.repository import grammars, lists
from cityloom.service.repository.documents import uploads_of_version
from cityloom.spec.references import Reference
from tests.pipeline.cities import grammar
from tests.service.accounts.studio import problem, refused
from tests.service.repository.people import HUT, HUT_FILES, Person, fulfil, sha256

CHAIR, STOOL = fulfil("Chair", "Throne"), fulfil("Perch", "Tripod")


def test_each_version_stays_as_it_was_saved(ada):
    created = ada.http("PUT", "/v1/grammars/ADA/seats", json={"source": grammar(CHAIR), "tags": ["Oak", "oak"]})
    assert (created.status_code, created.json()["name"], created.json()["visibility"]) == (201, "ada/seats", "private")
    second = ada.save("seats", STOOL + fulfil("_Leg", "Leg"), base_version=1)
    assert (second.version, second.goals, second.tags) == (2, ["Perch"], ["oak"])
    first = ada.client.grammar("ada/seats@1")
    assert (first.source, first.goals, first.modified_at) == (grammar(CHAIR), ["Chair"], first.created_at)
    page = ada.http("GET", "/v1/grammars/ada/seats/versions?limit=1").json()
    last = ada.http("GET", f"/v1/grammars/ada/seats/versions?limit=1&cursor={page['next']}").json()
    assert (page["items"][0]["version"], last["items"][0]["version"], last["next"]) == (2, 1, None)
    assert (ada.listed(goal="perch"), ada.listed(goal="Chair", source="mine")) == (["ada/seats"], [])
    with refused(404, "has no version 3; its newest is 2"):
        ada.client.grammar("seats@3")


def test_a_stale_update_is_refused_and_a_repeated_one_is_not(ada):
    ada.save("seats", CHAIR)
    assert ada.save("seats", STOOL, base_version=1) == ada.save("seats", STOOL, base_version=1)
    stored = ada.stored_bytes()
    for base, message in ((1, "is now at version 2"), (0, "already exists"), (7, "is now at version 2")):
        with refused(409, message):
            ada.save("seats", CHAIR + STOOL, base_version=base)
    assert (ada.client.grammar("seats").source, ada.stored_bytes()) == (grammar(STOOL), stored)


def test_of_several_updates_at_once_one_wins(ada):
    ada.save("seats", CHAIR)

    def update(number):
        body = {"source": grammar(fulfil("Chair", f"M{number}")), "base_version": 1}
        return ada.http("PUT", "/v1/grammars/ada/seats", json=body).status_code

    with ThreadPoolExecutor(5) as pool:
        assert sorted(pool.map(update, range(5))) == [200, 409, 409, 409, 409]


def test_a_deleted_name_starts_afresh_but_for_its_numbers(ada, eve):
    ada.save("seats", CHAIR, "shared", tags=["oak"])
    ada.client.delete_grammar("seats")
    ada.client.delete_grammar("seats")
    assert ada.listed(name="seats") == eve.listed(goal="Chair", source="shared") == []
    with refused(409, "no such grammar now"):
        ada.save("seats", STOOL, base_version=1)
    again = ada.save("seats", CHAIR)
    assert (again.version, again.visibility, again.tags) == (2, "private", [])
    with refused(404):
        ada.client.grammar("seats@1")
    with refused(404):
        ada.client.delete_grammar("tables")


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (CHAIR + "    s.fill(OAK)\n", "OAK"),
        ("def (:", "syntax"),
        ("X = 1 / 0\n", "zero"),
        (fulfil("Chair", "M", "_Leg"), "no rule fulfils '_Leg'"),
        ('M = model("hut.obj")\n', "not among the files"),
        ("".join(fulfil(f"G{number}", "M") for number in range(limits.GOALS + 1)), "at most 256 public goals"),
    ],
    ids=["name", "syntax", "constant", "private goal", "model", "goals"],
)
def test_a_grammar_with_errors_gets_them_and_is_not_saved(ada, rules, message):
    checked = ada.client.check_grammar(grammar(rules))
    assert not checked.ok
    assert message in checked.diagnostics[0].message.replace("Syntax", "syntax")
    with refused(422) as refusal:
        ada.save("seats", rules)
    saved = [(found.file, found.line, found.message) for found in refusal.value.diagnostics]
    assert saved == [("ada/seats", found.line, found.message) for found in checked.diagnostics]
    assert (ada.listed(source="mine"), ada.stored_bytes()) == ([], 0)


def test_a_check_that_takes_too_long_is_stopped(ada, monkeypatch):
    monkeypatch.setattr(limits, "CHECK_SECONDS", 0)
    with refused(422, "takes more than 0 s to check"):
        ada.save("seats", CHAIR)


def test_saving_warns_of_a_goal_that_the_grammars_users_cannot_reach(ada, bob):
    ada.save("legs", fulfil("Turned leg", "Leg"))
    asking = fulfil("Throne", "Seat", "Turned leg", "Chair")
    assert ada.client.check_grammar(grammar(asking)).model_dump() == {
        "ok": True,
        "goals": ["Throne"],
        "diagnostics": [],
    }
    (found,) = ada.save("throne", asking, "team:props").diagnostics
    assert (found.severity, found.line) == ("warning", 8)
    assert "'Turned leg'" in found.message
    ada.client.label_grammar("legs", visibility="team:PROPS")
    assert ada.save("throne", asking).diagnostics == []


def test_the_version_that_a_save_replaces_fulfils_nothing_for_it(ada):
    asking = fulfil("Throne", "Seat", "Turned leg")
    assert ada.save("throne", asking + fulfil("Turned leg", "Leg")).diagnostics == []
    (found,) = ada.save("throne", asking, base_version=1).diagnostics
    assert "'Turned leg'" in found.message


def test_visibility_decides_who_can_read_any_part_of_a_grammar(ada, bob, eve):
    ada.client.save_grammar("hut", HUT, ada.table(HUT_FILES))
    paths = [f"/v1/grammars/ada/hut{rest}" for rest in ("", "?version=1", "/versions", "/files/skins/wall.png")]
    for visibility, readers in (
        ("private", [ada]),
        ("team:props", [ada, bob]),
        ("shared", [ada, bob, eve]),
        ("private", [ada]),
    ):
        assert ada.client.label_grammar("hut", visibility=visibility).version == 1
        for person in (ada, bob, eve):
            assert {person.http("GET", path).status_code for path in paths} == {200 if person in readers else 404}
            assert person.listed(name="ada/") == ["ada/hut"] * (person in readers)
    unknown = problem(eve.http("GET", "/v1/grammars/ada/hat"), 404)
    assert problem(eve.http("GET", "/v1/grammars/ada/hut?version=9"), 404) == unknown.replace("/hat", "/hut")


def test_only_the_owner_changes_a_grammar_and_only_into_a_team_of_theirs(ada, bob, eve):
    before = ada.save("seats", CHAIR, "team:props")
    for name in ("ada/seats", "ada/unknown", "library/cars"):
        for method, body in (("PUT", {"source": "", "base_version": 1}), ("PATCH", {"tags": ["x"]}), ("DELETE", None)):
            problem(bob.http(method, f"/v1/grammars/{name}", json=body), 403)
    assert ada.client.grammar("seats").modified_at == before.modified_at
    with refused(422, "you are not in a team named 'props'"):
        eve.save("seats", CHAIR, "team:props")


def test_a_versions_files_come_back_as_downloads(studio, ada):
    files = ada.table(HUT_FILES)
    ada.client.save_grammar("hut", HUT, files)
    ada.save("hut", CHAIR, base_version=1)
    answer = ada.http("GET", "/v1/grammars/ada/hut/files/skins/wall.png?version=1")
    assert (answer.content, answer.headers["Content-Type"]) == (HUT_FILES["skins/wall.png"], "application/octet-stream")
    for path in ("skins/wall.png", "models/%2E%2E/skins/wall.png?version=1", f"{sha256(b'')}?version=1"):
        problem(ada.http("GET", f"/v1/grammars/ada/hut/files/{path}"), 404)
    document = grammars.find(studio.database, ada.id, Reference("ada", "hut", 1)).document
    assert uploads_of_version(ada.store, ada.id, document) == {document, *files.values()}


def test_listings_filter_by_name_goal_tag_and_source(ada, bob, eve):
    ada.save("seats", CHAIR + STOOL, "shared", tags=["Oak"])
    bob.save("stools", STOOL, "team:props", tags=["oak"])
    eve.save("thrones", CHAIR, "shared")
    (bundled,) = ada.listed(goal="chair", source="library")
    assert '@rule("Chair"' in ada.client.grammar(bundled).source
    assert ada.listed(goal="CHAIR") == ["ada/seats", "eve/thrones", bundled]
    assert ada.listed(tag="OAK") == ["ada/seats", "bob/stools"]
    assert ada.listed(tag="oak", goal="Chair") == ada.listed(source="mine") == ada.listed(name="SEA") == ["ada/seats"]
    assert ada.listed(source="team") == ada.listed(source="team:props") == ["bob/stools"]
    assert ada.listed(source="shared") == ["eve/thrones"]
    items = ada.http("GET", "/v1/grammars?source=mine&source=team&source=shared").json()["items"]
    assert [item["origin"] for item in items] == ["mine", "team:props", "shared"]
    assert items[0].keys() == {"name", "origin", "visibility", "version", "goals", "tags", "created_at", "modified_at"}


def test_pages_hold_every_grammar_once_however_few_names_each_looks_at(studio, ada, monkeypatch):
    zed = Person(studio, "zed")
    for number in range(4):
        for person in (ada, zed):
            person.save(f"g{number}", CHAIR, "shared")
    everything = ada.listed()
    assert everything == sorted(set(everything), key=lambda name: (name.startswith("library/"), name))
    assert len(everything) > 30
    monkeypatch.setattr(lists, "WINDOW", 5)
    names, cursor = [], ""
    while cursor is not None:
        page = ada.http("GET", "/v1/grammars", params={"limit": 3, "cursor": cursor}).json()
        assert len(page["items"]) <= 3
        names, cursor = names + [item["name"] for item in page["items"]], page["next"]
    assert names == everything
    assert ada.http("GET", "/v1/grammars?name=zed/g3").json() == {"items": [], "next": everything[4]}
    assert ada.listed(name="zed/g3") == ["zed/g3"]
    monkeypatch.setattr(lists, "WINDOW", 2)
    assert zed.listed() == everything[4:8] + everything[:4] + everything[8:]


def test_an_account_keeps_a_limited_number_of_grammars(ada, monkeypatch):
    monkeypatch.setattr(limits, "STORED_GRAMMARS", 1)
    ada.save("one", CHAIR)
    with refused(403, "at most 1 grammars"):
        ada.save("two", CHAIR)
    assert ada.save("one", STOOL, base_version=1).version == 2


@pytest.mark.parametrize("name", ["Seats", "seats.py", "a/b/c", "../x", "seats@0", ""])
def test_a_bad_name_is_explained(ada, name):
    with pytest.raises(InputError, match="a grammar's name is"):
        ada.client.grammar(name)

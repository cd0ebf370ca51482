"""Which of the repository's rules a job uses, and which can never touch it."""

import pytest

from cityloom import InputError
from cityloom.base import limits
from cityloom.service.accounts import operators
from cityloom.service.repository import uploads
from cityloom.service.repository.resolver import load_plan
from tests.service.repository.people import HUT, HUT_FILES, fulfil, names_in, pins_of, thing

ALL = ["mine", "team:props", "library", "shared"]


def test_the_nearest_source_wins_and_restrict_leaves_some_out(ada, bob, eve):
    ada.save("seats", fulfil("Chair", "Mine"))
    bob.save("seats", fulfil("chair", "Team"), "team:props")
    eve.save("seats", fulfil("CHAIR", "Shared"), "shared")
    assert names_in(ada.plan(thing("Chair", fulfil("Chair", "Own")))) == {"Chair", "Own"}
    for restrict, pins, names in (
        (None, [("ada/seats@1", "mine")], {"Chair", "Mine"}),
        (ALL[1:], [("bob/seats@1", "team:props")], {"Chair", "Team"}),
        (ALL[2:], [], {"Chair"}),
        (ALL[3:], [("eve/seats@1", "shared")], {"CHAIR", "Shared"}),
    ):
        plan = ada.plan(thing("Chair", restrict=restrict))
        assert (pins_of(plan), names_in(plan)) == (pins, names)
    with pytest.raises(InputError, match="no rule fulfils 'Chair'"):
        ada.plan(thing("Chair", restrict=[]))


def test_shared_rules_count_only_where_they_are_listed(ada, eve):
    eve.save("fountain", fulfil("Fountain", "Water"), "shared")
    with pytest.raises(InputError, match="no rule fulfils 'Fountain'"):
        ada.plan(thing("Fountain"))
    assert "Water" in names_in(ada.plan(thing("Fountain", restrict=["shared"])))


@pytest.mark.parametrize(
    ("options", "marks"), [(", when=lambda s, variant: variant < 1", {"Mine", "Team"}), (", weight=0", {"Team"})]
)
def test_a_farther_source_takes_what_a_nearer_one_leaves_unless_it_is_shared(ada, bob, eve, options, marks):
    ada.save("wells", fulfil("Well", "Mine", options=options))
    bob.save("wells", fulfil("Well", "Team"), "team:props")
    eve.save("wells", fulfil("Well", "Shared"), "shared")
    assert names_in(ada.plan(thing("Well", count=4, restrict=ALL))) == {"Well", *marks}
    assert pins_of(ada.plan(thing("Well", restrict=["mine", "shared"]))) == [("ada/wells@1", "mine")]


def test_goals_are_followed_through_every_source_and_pinned_in_order(ada, bob, eve):
    bob.save("z-books", fulfil("Books", "Tomes", "_Spine") + fulfil("_Spine", "Spine", "Ribbon"), "team:props")
    eve.save("ribbon", fulfil("Ribbon", "Silk", "Knot"), "shared")
    ada.save("knot-b", fulfil("Knot", "Reef"))
    ada.save("knot-a", fulfil("Knot", "Bow"))
    spec = thing("Study", fulfil("Study", "Walls", "Bookcase"), count=20, restrict=ALL)
    plan = ada.plan(spec)
    assert [name for name, _ in pins_of(plan)] == ["ada/knot-a@1", "ada/knot-b@1", "bob/z-books@1", "eve/ribbon@1"]
    assert names_in(plan) >= {"Bookcase", "Tomes", "Spine", "Silk", "Reef", "Bow"}


def test_a_grammar_that_a_job_does_not_reach_cannot_touch_it(ada, bob, eve, monkeypatch):
    own = 'N = param("size", 1)\n' + fulfil("Yard", "Own", "Chair", "Well")
    ada.save("well", fulfil("Well", "Stones"))
    spec = thing("Yard", own, restrict=ALL, params={"size": 2})
    before = ada.plan(spec)

    spoiler = 'N = param("size", "large")\nM = model("models/hut.obj")\n'
    for person, visibility, goals in (
        (ada, "private", ["Elsewhere", "YARD"]),
        (bob, "team:props", ["Elsewhere", "YARD", "WELL"]),
        (eve, "shared", ["Elsewhere", "YARD", "WELL", "CHAIR"]),
    ):
        rules = spoiler + "".join(fulfil(goal, "Spoilt", "Nowhere") for goal in goals)
        files = person.table(HUT_FILES)
        earlier = set(uploads.folder(person.store, person.id).paths()) - set(files.values())
        for number in range(2):
            person.save(f"spoiler{number}", rules, visibility, files=files)
        # Even to fetch it would now fail.
        for path in set(uploads.folder(person.store, person.id).paths()) - earlier:
            uploads.folder(person.store, person.id).delete(path)
    monkeypatch.setattr(limits, "PINS", 1)

    after = ada.plan(spec)
    assert (after.to_bytes(), after.diagnostics) == (before.to_bytes(), before.diagnostics)
    assert ada.build(after) == ada.build(before)


def test_a_needed_grammar_brings_only_the_rules_that_are_needed(ada, eve):
    eve.save("kit", fulfil("Fountain", "Water"), "shared")
    own = fulfil("Yard", "Own", "Chair", "Fountain", "Well") + fulfil(
        "Well", "Stones", options=", when=lambda s: False"
    )
    spec = thing("Yard", own, restrict=["library", "shared"])
    before = ada.build(ada.plan(spec))
    others = "".join(fulfil(goal, "Spoilt", "Nowhere") for goal in ("CHAIR", "WELL", "YARD", "Other"))
    eve.save("kit", others + fulfil("Fountain", "Water"), base_version=1)
    plan = ada.plan(spec)
    assert (pins_of(plan), ada.build(plan).files) == ([("eve/kit@2", "shared")], before.files)


def test_a_rule_that_never_runs_may_ask_for_a_stored_goal_without_pinning_it(ada):
    own = fulfil("Yard", "Own") + fulfil("Garden", "Idle", "Pond")
    with pytest.raises(InputError, match="no rule fulfils 'Pond'"):
        ada.plan(thing("Yard", own))
    ada.save("pond", fulfil("Pond", "Water", "Nowhere"))
    plan = ada.plan(thing("Yard", own))
    assert plan.pins == load_plan(plan.to_bytes(), ada.store, ada.id).pins == []


CITY = {"grid": {"width": 1, "length": 1}}


def test_furniture_cannot_touch_a_city_that_has_no_interiors(ada, bob):
    spec = CITY | {"params": {"storey_height": 3.2}}
    before = ada.plan(spec)
    bob.save("chair", 'N = param("storey_height", "tall")\n' + fulfil("Chair", "Seat", "Nowhere"), "team:props")
    after = ada.plan(spec)
    assert (after.to_bytes(), after.diagnostics) == (before.to_bytes(), before.diagnostics)
    with pytest.raises(InputError, match="no rule fulfils 'Nowhere'"):
        ada.plan(CITY | {"interiors": {"enabled": True}})


def test_a_spec_may_set_a_param_of_furniture_while_its_interiors_are_off(ada, bob):
    bob.save("chair", 'N = param("legs", 4)\n' + fulfil("Chair", "Seat"), "team:props")
    assert pins_of(ada.plan(CITY | {"params": {"legs": 3}})) == [("bob/chair@1", "team:props")]


def test_what_is_asked_for_in_rooms_needs_no_pin_without_interiors(ada):
    shed = fulfil("Shed", "Walls") + '    s.rooms("_Inside")\n    s.doorway("Arch", "_Inside")\n'
    ada.save("shed", shed + fulfil("_Inside", "Bare"))
    ada.save("arch", fulfil("Arch", "Stones"))
    plan = load_plan(ada.plan(thing("Shed")).to_bytes(), ada.store, ada.id)
    assert (pins_of(plan), names_in(plan)) == ([("ada/shed@1", "mine")], {"Shed", "Walls"})
    assert ada.plan(thing("Shed", shed + fulfil("_Inside", "Bare"))).pins == []
    with pytest.raises(InputError, match="no rule fulfils 'Ark'"):
        ada.plan(thing("Shed", fulfil("Shed", "Walls") + '    s.rooms("Ark")\n'))


def test_a_job_that_needs_too_many_grammars_is_told_to_choose(ada, monkeypatch):
    for number in range(3):
        ada.save(f"well{number}", fulfil("Well", "Stones"))
    monkeypatch.setattr(limits, "PINS", 2)
    with pytest.raises(InputError, match="with the rules for 'well', the job needs more than 2"):
        ada.plan(thing("Well"))
    assert pins_of(ada.plan(thing("Well", grammars=["ada/well1"]))) == [("ada/well1@1", "own")]


def test_a_text_param_can_lead_to_another_grammar(ada):
    ada.save("park", 'KIND = param("kind", "Yew")\n@rule("Park")\ndef park(s):\n    s.goal(KIND)\n')
    for kind in ("Yew", "Ash"):
        ada.save(kind.lower(), fulfil(kind, f"{kind}Leaves"))
    assert [pin.name for pin in ada.plan(thing("Park", params={"kind": "Ash"})).pins] == ["ada/ash", "ada/park"]
    assert "YewLeaves" in names_in(ada.plan(thing("Park")))


def test_a_named_version_is_the_jobs_own_and_its_newer_one_stays_out(ada, eve):
    ada.save("seats", fulfil("Chair", "Old", options=", when=lambda s, variant: variant < 1"))
    ada.save("seats", fulfil("Chair", "New"), base_version=1)
    plan = ada.plan(thing("Chair", count=3, grammars=["Ada/seats@1"]))
    assert (pins_of(plan), names_in(plan)) == ([("ada/seats@1", "own")], {"Chair", "Old"})
    for entry, message in (
        (["ada/seats"], "grammars.0: there is no grammar ada/seats that you can see"),
        (["library/cars"], "found by their goals"),
        (["ada/seats", "ADA/seats@1"], "listed twice"),
        ([{"name": "ada/seats", "source": ""}], "could be another grammar's name"),
    ):
        with pytest.raises(InputError, match=message):
            eve.plan(thing("Chair", grammars=entry))


@pytest.mark.parametrize("ending", ["reader leaves", "owner leaves", "team is made anew"])
def test_access_ends_with_membership(ada, bob, ending):
    reader, owner = (bob, ada) if ending == "reader leaves" else (ada, bob)
    name = owner.save("seats", fulfil("Chair", "Team"), "team:props").name
    assert pins_of(reader.plan(thing("Chair"))) == [(f"{name}@1", "team:props")]
    if ending == "team is made anew":
        ada.client.delete_team("props")
        ada.client.create_team("props")
        ada.client.add_member("props", "bob")
        bob.client.accept_invitation("props")
    else:
        bob.client.leave_team("props")
    assert reader.plan(thing("Chair")).pins == reader.listed(name="seats") == []
    with pytest.raises(InputError, match="that you can see"):
        reader.plan(thing("Chair", grammars=[name]))


@pytest.mark.parametrize("visibility", ["team:props", "shared"])
def test_nobody_gets_an_accounts_grammars_while_it_is_disabled(studio, ada, bob, visibility):
    bob.save("seats", fulfil("Chair", "Bobs"), visibility)
    found, named = thing("Chair", restrict=ALL[1:2] + ALL[3:]), thing("Chair", grammars=["bob/seats@1"])

    operators.disable(studio.database, "bob")
    assert ada.listed(name="seats") == []
    assert [ada.http("GET", f"/v1/grammars/bob/seats{part}").status_code for part in ("", "/versions")] == [404, 404]
    with pytest.raises(InputError, match="no rule fulfils 'Chair'"):
        ada.plan(found)
    with pytest.raises(InputError, match="no grammar bob/seats"):
        ada.plan(named)

    operators.enable(studio.database, "bob")
    assert ada.listed(name="seats") == ["bob/seats"]
    assert names_in(ada.plan(found)) == names_in(ada.plan(named)) == {"Chair", "Bobs"}


def test_restrict_cannot_name_somebody_elses_team(bob, eve):
    with pytest.raises(InputError, match="restrict: you are not in a team named 'props'"):
        eve.plan(thing("Chair", restrict=["team:props"]))


def test_a_stored_plan_builds_the_same_after_its_grammar_is_deleted(ada, bob):
    bob.client.save_grammar("hut", HUT, bob.table(HUT_FILES), visibility="team:props")
    plan = ada.plan(thing("Hut"))
    bob.client.delete_grammar("hut")
    bob.client.leave_team("props")
    record = ada.build(load_plan(plan.to_bytes(), ada.store, ada.id))
    assert (record, record.triangles) == (ada.build(plan), 1)


def deferring(goal, mark):
    return fulfil(goal, mark) + "    s.defer()\n"


def test_a_deferred_node_goes_through_every_source_until_one_keeps_it(ada, bob, eve):
    eve.save("wells", fulfil("Well", "Shared"), "shared")
    saved = ada.save("wells", deferring("Well", "Mine"))
    assert [found.message for found in saved.diagnostics] == ["no rule that its users can see fulfils 'Well'"]
    spec = thing("Well", deferring("Well", "Own"), restrict=ALL)
    assert names_in(ada.plan(spec)) == {"Well", "Own", "Mine", "Shared"}
    with pytest.raises(InputError, match=r"ada/wells:8:5: .*no other grammar has a rule for 'Well' to defer to"):
        ada.plan(spec | {"restrict": ["mine"]})
    bob.save("wells", fulfil("Well", "Team"), "team:props")
    assert names_in(ada.plan(spec)) == {"Well", "Own", "Mine", "Team"}


def test_a_rule_that_never_runs_may_defer_to_a_grammar_that_is_not_fetched(ada):
    ada.save("wells", fulfil("Well", "Mine"))
    assert pins_of(ada.plan(thing("Yard", fulfil("Yard", "Own") + deferring("Well", "Unused")))) == []

"""Checking a grammar by itself, as saving does."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic, merge
from cityloom.base.errors import InputError
from cityloom.base.memory import cap_memory
from cityloom.base.names import folded
from cityloom.editing.checker import check_grammar
from cityloom.grammar.compiler import Compiler, with_imports
from cityloom.grammar.linker import suggest_goal
from cityloom.grammar.program import GoalKey, Module, Program, may_defer
from cityloom.service.accounts.teams import teams_of
from cityloom.service.db.database import Database
from cityloom.service.repository.documents import Document
from cityloom.service.repository.imports import StoredImports
from cityloom.service.repository.uploads import UploadedFiles
from cityloom.spec.tables import Grammar
from cityloom.storage.store import Store
from cityloom.wire.grammars import Compilation


@dataclass(frozen=True)
class CheckOutcome:
    goals: list[str]
    diagnostics: list[Diagnostic]
    #: For each folded goal that neither the grammar nor the library fulfils, the warning to give if nothing does.
    wanted: dict[str, Diagnostic] = field(default_factory=dict)
    #: For each folded goal whose rules here have no weight, the warning to give if another grammar has a rule too.
    #: Its message lacks the start, which names that grammar.
    unweighted: dict[str, Diagnostic] = field(default_factory=dict)
    #: For each grammar that it imports and not all can see: its visibility, and the warning if this has other readers.
    guarded: list[tuple[str, Diagnostic]] = field(default_factory=list)

    def conclude(self, database: Database, account: str, name: str, visibility: str) -> Compilation:
        """An unfulfilled goal is no error here: a job's own grammar may supply it, or one that is saved next."""
        scopes = _seen_by_all_users(database, account, visibility) if self.wanted else []
        # The index still lists the version that this one replaces.
        lacking = [
            warning
            for goal, warning in self.wanted.items()
            if not goal or set(database.run("repository/names", "goal", goal, "", 2, *scopes)) <= {name}
        ]
        rivalries = self._rivalries(database, account, name)
        hidden = [warning for readers, warning in self.guarded if visibility.lower() not in ("private", readers)]
        ok = not any(found.severity == "error" for found in self.diagnostics)
        return Compilation(
            ok=ok, goals=self.goals, diagnostics=merge([*self.diagnostics, *lacking, *rivalries, *hidden])
        )

    def _rivalries(self, database: Database, account: str, name: str) -> Iterator[Diagnostic]:
        """An account's grammars all have one rank, so the newer does not replace the older, as its owner may expect."""
        for goal, warning in self.unweighted.items():
            found = database.run("repository/names", "goal", goal, "", 3, f"mine:{account}") if goal else []
            if rivals := [other for other in found if other != name]:
                who = f"{rivals[0]}, among others," if rivals[1:] else rivals[0]
                yield replace(warning, message=f"your grammar {who} {warning.message}")


def examine_confined(name: str, document: Document, store: Store, account: str, imports: StoredImports) -> CheckOutcome:
    """`examine`, for a process of its own, whose memory this caps: a small file can hold a vast model."""
    cap_memory(limits.CHECK_BYTES)
    return examine(name, document, store, account, imports)


def examine(name: str, document: Document, store: Store, account: str, imports: StoredImports) -> CheckOutcome:
    """Compile a grammar beside the library, work out its constants, and read its models and images."""
    grammar = Grammar.model_construct(name=name, source=document.source)
    alone = Compiler(imports.graph, {}).module(name)
    public = {folded(rule.goal): rule.goal for rule in reversed(alone.rules) if not rule.goal.startswith("_")}
    asked = {folded(found.name): found for rule in alone.rules for found in rule.requests if found.name[:1] != "_"}
    goals = sorted(public.values())[: limits.GOALS]
    try:
        _check_goals(alone, len(asked), len(public))
    except InputError as error:
        return CheckOutcome(goals, [replace(found, file=name) for found in error.diagnostics])
    tables = {found.name: (found.account, found.files) for found in imports.grammars.values()}
    files = UploadedFiles(store, tables | {name: (account, document.files)})
    requests = (found for module in with_imports([alone]) for rule in module.rules for found in rule.requests)
    elsewhere = {folded(found.name) for found in requests if found.name[:1] != "_"}
    program, diagnostics = check_grammar(grammar, files, imports.graph, elsewhere)
    if program is None:
        return CheckOutcome(goals, diagnostics)
    wanted = {
        goal: alone.source.describe(
            found.call,
            f"no rule that its users can see fulfils {found.name!r}",
            suggest_goal(program, found.name, None) or "a job that gets here fails, unless it brings one",
            "warning",
        )
        for goal, found in asked.items()
        if found.module is alone and not _is_fulfilled(program, goal)
    }
    return CheckOutcome(goals, diagnostics, wanted, _unweighted(alone), _guarded(alone, imports))


def _guarded(module: Module, imports: StoredImports) -> list[tuple[str, Diagnostic]]:
    found = []
    for other, statement in module.imports.items():
        for name in (one.source.name for one in with_imports([other])):
            if (visibility := imports.visibilities[name]) != "shared":
                problem = f"not all who can see this grammar can see {name}, so their jobs cannot use it"
                hint = f"give {name} the same visibility"
                found.append((visibility.lower(), module.source.describe(statement, problem, hint, "warning")))
    return found


def _is_fulfilled(program: Program, name: str) -> bool:
    goal = program.goals.get(GoalKey.of(name, None))
    return goal is not None and not may_defer(goal.rules[-1])


def _unweighted(module: Module) -> dict[str, Diagnostic]:
    """A grammar that may defer a goal takes no part in a draw for it."""
    weighted = {folded(rule.goal) for rule in module.rules if rule.weight is not None or rule.deferrals}
    return {
        folded(rule.goal): module.source.describe(
            rule.decorator,
            f"also fulfils {rule.goal!r}, so your jobs draw between their rules at random",
            "delete the rule that you no longer want, or give this one a weight= to mix them",
            "warning",
        )
        for rule in reversed(module.rules)
        if not rule.goal.startswith("_") and folded(rule.goal) not in weighted
    }


def _seen_by_all_users(database: Database, account: str, visibility: str) -> list[str]:
    """The scopes that every job which finds a grammar of this visibility can search too."""
    if visibility == "shared":
        return ["shared"]
    teams = teams_of(database, account)
    if visibility == "private":
        return [f"mine:{account}", *(f"team:{team.id}" for team in teams)]
    return [f"team:{team.id}" for team in teams if f"team:{team.name}".lower() == visibility.lower()]


def _check_goals(module: Module, asked: int, fulfilled: int) -> None:
    if max(asked, fulfilled) > limits.GOALS:
        problem = f"a saved grammar may fulfil at most {limits.GOALS} public goals, and ask for as many"
        raise InputError(Diagnostic("error", problem, hint="split it, or begin its inner goals with '_'"))
    for rule in module.rules:
        if len(rule.goal) > limits.NAME_LENGTH:
            problem = f"a goal's name may have at most {limits.NAME_LENGTH} characters"
            raise InputError(module.source.describe(rule.decorator, problem))

"""Compiles grammar files, and links each goal to the rules that can fulfil it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from cityloom.base.diagnostics import Diagnostic, did_you_mean, merge
from cityloom.base.errors import InputError
from cityloom.base.names import folded
from cityloom.grammar import slips
from cityloom.grammar.compiler import Compiler, with_imports
from cityloom.grammar.files import compile_grammar, library_goals, library_modules
from cityloom.grammar.imports import ImportGraph
from cityloom.grammar.program import Goal, GoalKey, GoalRequest, Module, Program, Rule, may_defer
from cityloom.grammar.reach import NOTHING, RANKS, Reach
from cityloom.spec.tables import Grammar


def compile_program(
    grammars: Sequence[Grammar | str],
    params: Mapping[str, object],
    fallback: Sequence[Grammar] = (),
    library: bool = True,
    goals: Sequence[str] | None = None,
    reach: Reach = NOTHING,
    whole_library: bool = False,
    imports: ImportGraph | None = None,
    edit_goals: Sequence[str] = (),
) -> tuple[Program, list[Diagnostic]]:
    """Link a job's own grammars over those that its spec stands for, and over the library.

    `reach` holds what a repository adds, with the grammars that are given here only by name. `imports` says what each
    import means.
    Given the `goals` that the job starts from, it takes only those of the library's files that they or the grammars
    or `edit_goals` can lead to, unless `whole_library` is set.
    Returns the program and its warnings. Errors are raised all together.
    """
    inline, graph = [entry for entry in grammars if not isinstance(entry, str)], imports or ImportGraph()
    texts = {found.name: found.text for found in reach.grammars} | {entry.name: entry.source for entry in inline}
    compiler = Compiler(ImportGraph(graph.texts | texts, graph.targets), params)
    stored = {found.name: found.reduced(compiler.module(found.name)) for found in reach.grammars}
    own = [compiler.module(reach.named(entry).name if isinstance(entry, str) else entry.name) for entry in grammars]
    implied = [compile_grammar(grammar, params) for grammar in fallback]
    mine, team, shared = ([stored[found.name] for found in reach.grammars if found.rank == rank] for rank in RANKS)
    listed = dict.fromkeys(own + implied + mine + team + shared)
    imported = [module for module in with_imports(listed) if module not in listed]
    named = [found.name for found in _requests([*listed, *imported])]
    named += [*(goals or ()), *edit_goals]
    overridden = [rule.goal for module in own + imported for rule in module.rules]
    bundled = library_modules(None if goals is None or whole_library else named + overridden, params) if library else []
    sources = [own, implied, mine, team, bundled, imported, shared]
    modules = with_imports(module for modules in reversed(sources) for module in modules)
    program, written = Program(modules, _goals(sources, last_resort=imported)), with_imports(own)
    diagnostics = [found for module in program.modules for found in module.source.diagnostics]
    if not any(module.source.hides_rules or module.source.unimportable for module in written):
        diagnostics += _unfulfilled(program, reach.elsewhere)
        diagnostics += _deferred_to_nobody(program, reach.elsewhere)
    if not any(module.source.has_errors for module in written):
        diagnostics += _undeclared_params(program, params)
        diagnostics += slips.misspelt_goals(own, named, library_goals() if library else ())
    _order(program, goals)
    requests = _requests(module for module in written if module in own or module.source.name not in stored)
    # A call that can ask for several goals is told of a slip once.
    doubts = dict.fromkeys([*slips.misspelt_attributes(program, requests), *slips.doubtful_values(program, requests)])
    diagnostics = merge([*diagnostics, *doubts])
    if any(found.severity == "error" for found in diagnostics):
        raise InputError(*diagnostics)
    return program, diagnostics


def suggest_goal(program: Program, name: str, asked_in: Module | None) -> str:
    return did_you_mean(name, (goal.name for key, goal in program.goals.items() if key.file in (None, asked_in)))


def _goals(sources: list[list[Module]], last_resort: list[Module]) -> dict[GoalKey, Goal]:
    """`last_resort` is the source that overrides nothing: it gets only the goals that no nearer one keeps."""
    goals: dict[GoalKey, Goal] = {}
    for modules in sources:
        found: dict[GoalKey, dict[Module, list[Rule]]] = {}
        for module in modules:
            for rule in module.rules:
                found.setdefault(GoalKey.of(rule.goal, module), {}).setdefault(module, []).append(rule)
        for key, by_file in found.items():
            goal = goals.setdefault(key, Goal(""))
            if modules is last_resort and goal.rules and not may_defer(goal.rules[-1]):
                continue
            # Those that may defer go first, one by one, so that the others draw among themselves as without them.
            goal.rules += filter(may_defer, by_file.values())
            if others := [rule for rules in by_file.values() if not may_defer(rules) for rule in rules]:
                goal.rules.append(others)
            goal.name = goal.rules[-1][0].goal  # the farthest spelling, so that overriding a goal does not rename it
    return goals


def _requests(modules: Iterable[Module]) -> list[GoalRequest]:
    return list(dict.fromkeys(request for module in modules for rule in module.rules for request in rule.requests))


def _unfulfilled(program: Program, elsewhere: Collection[str]) -> Iterator[Diagnostic]:
    missing = [
        found
        for found in _requests(program.modules)
        if GoalKey.of(found.name, found.module) not in program.goals
        and not (found.defers or folded(found.name) in elsewhere)
    ]
    for name, module, call in missing[:100]:
        yield module.source.describe(call, f"no rule fulfils {name!r}", suggest_goal(program, name, module))


def _deferred_to_nobody(program: Program, elsewhere: Collection[str]) -> Iterator[Diagnostic]:
    last = (rule for key, goal in program.goals.items() if key.name not in elsewhere for rule in goal.rules[-1])
    for name, module, call in [request for rule in last for request in rule.deferrals][:100]:
        others = (goal.name for key, goal in program.goals.items() if not key.file and key.name != folded(name))
        hint = "a private goal has rules only in its own file" if name.startswith("_") else did_you_mean(name, others)
        yield module.source.describe(call, f"no other grammar has a rule for {name!r} to defer to", hint)


def _undeclared_params(program: Program, params: Mapping[str, object]) -> Iterator[Diagnostic]:
    declared = {name for module in program.modules for name in module.params}
    for name in params:
        if name not in declared:
            hint = did_you_mean(name, declared)
            yield Diagnostic("error", "no grammar declares this param", key=f"params.{name}", hint=hint)


def _order(program: Program, starts: Sequence[str] | None) -> None:
    """Rank the goals so that askers come before what they ask for, and find the attributes that each must carry."""
    asks: dict[Goal, list[Goal]] = {}
    for goal in program.goals.values():
        rules = [rule for source in goal.rules for rule in source]
        keys = {GoalKey.of(request.name, request.module): None for rule in rules for request in rule.requests}
        asks[goal] = [program.goals[key] for key in keys if key in program.goals]
        readers = [function for rule in rules for function in (rule.function, rule.when) if function]
        goal.attributes = frozenset(name for function in readers for name in function.attributes)
    names = {goal: (key.name, key.file.source.name if key.file else "") for key, goal in program.goals.items()}
    asked_for = {asked for goal in asks for asked in asks[goal] if asked is not goal}
    everywhere = _post_order(asks, sorted(asks, key=lambda one: (one in asked_for, names[one])))
    firsts = (program.goals.get(GoalKey.of(name, None)) for name in starts or ())
    reached = everywhere if starts is None else _post_order(asks, filter(None, firsts))
    # By depth and name, so that a change reorders only goals below it, and shards that never met it stay as they are.
    # For the same reason, a goal that only a spec's edits lead to has no part in the others' depths.
    depths = _depths(reached, asks)
    for rank, goal in enumerate(sorted(everywhere, key=lambda one: (depths.get(one, -1), names[one]))):
        goal.rank = rank
    growing = True
    while growing:  # more than one pass is needed only where goals recur
        growing = False
        for goal in everywhere:
            attributes = goal.attributes.union(*(asked.attributes for asked in asks[goal]))
            growing |= attributes != goal.attributes
            goal.attributes = attributes


def _depths(finished: list[Goal], asks: Mapping[Goal, list[Goal]]) -> dict[Goal, int]:
    """The longest chain of askers above each goal, leaving out the step that closes a cycle."""
    depths, waiting = dict.fromkeys(finished, 0), set(finished)
    for goal in reversed(finished):
        waiting.remove(goal)
        for asked in waiting.intersection(asks[goal]):
            depths[asked] = max(depths[asked], depths[goal] + 1)
    return depths


def _post_order(asks: Mapping[Goal, list[Goal]], firsts: Iterable[Goal]) -> list[Goal]:
    finished: list[Goal] = []
    seen: set[Goal] = set()
    stack: list[tuple[Goal | None, Iterator[Goal]]] = [(None, iter(firsts))]
    while stack:
        goal, remaining = stack[-1]
        if unseen := next((asked for asked in remaining if asked not in seen), None):
            seen.add(unseen)
            stack.append((unseen, iter(asks[unseen])))
        else:
            stack.pop()
            finished += [goal] if goal else []
    return finished

"""All the code that a goal's rules can run, reduced to what gives it meaning: no positions, comments or annotations."""

import ast
import hashlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from cityloom.grammar import flow
from cityloom.grammar.program import Constant, Function, Goal, Module, Program, Rule
from cityloom.grammar.text import GrammarFile, is_docstring

_MEANINGLESS = {"annotation", "returns", "decorator_list", "type_comment", "kind", "ctx"}
#: A function, a statement that assigns constants, or a rule's goal and weight.
Part = Function | ast.stmt | Rule


@dataclass
class _Syntax:
    """One part by itself."""

    module: Module
    words: list[str] = field(default_factory=list)
    calls: list[ast.Call] = field(default_factory=list)
    uses: list[Part] = field(default_factory=list)
    digest: bytes = b""


@dataclass(frozen=True)
class Closure:
    """Two goals with one `digest` have the same `calls` in the same order, wherever those stand in their files."""

    digest: str
    parts: list[Part]
    calls: list[tuple[GrammarFile, ast.Call]]


class Closures:
    """The closures of a program's goals, each worked out when it is first asked for."""

    def __init__(self, program: Program) -> None:
        self._closures: dict[Goal, Closure] = {}
        self._modules: dict[ast.stmt, Module] = {
            statement: module for module in program.modules for statement in module.assignments
        }
        self._statements = {
            module.names[name]: statement
            for statement, module in self._modules.items()
            for name in flow.assigned(statement)
        }

    def of(self, goal: Goal) -> Closure:
        if goal not in self._closures:
            parts: list[Part] = [rule for source in goal.rules for rule in source]
            numbers = {part: number for number, part in enumerate(parts)}
            hasher = hashlib.sha256(repr((goal.name, [len(source) for source in goal.rules])).encode())
            calls = []
            for part in parts:  # grows as uses are found
                syntax = self.read(part)
                for used in syntax.uses:
                    if numbers.setdefault(used, len(parts)) == len(parts):
                        parts.append(used)
                hasher.update(syntax.digest + repr([numbers[used] for used in syntax.uses]).encode())
                calls += [(syntax.module.source, call) for call in syntax.calls]
            self._closures[goal] = Closure(hasher.hexdigest(), parts, calls)
        return self._closures[goal]

    def read(self, part: Part) -> _Syntax:
        """It follows from the text alone, and is kept with the part's file."""
        owner = part.function if isinstance(part, Rule) else part
        module = owner.module if isinstance(owner, Function) else self._modules[owner]
        if (part, _Syntax) not in module.prepared:
            module.prepared[part, _Syntax] = self._syntax(part, module)
        syntax: _Syntax = module.prepared[part, _Syntax]
        return syntax

    def _syntax(self, part: Part, module: Module) -> _Syntax:
        if isinstance(part, Rule):
            syntax = _Syntax(module, [part.goal], [part.decorator], [part.function])
            syntax.uses += [part.when] if part.when else []
            self._walk(syntax, [part.weight, part.variants, part.drawn_at], ())
        elif isinstance(part, Function):
            syntax = _Syntax(module, [part.name])
            self._walk(syntax, part.node.args, ())
            self._walk(syntax, part.body, part.flow.variables)
        else:
            syntax = _Syntax(module)
            self._walk(syntax, part, ())
        # The file's name is in the parse tree, and decides what a private goal or a model's name means.
        syntax.digest = hashlib.sha256(repr((syntax.module.source.name, syntax.words)).encode()).digest()
        syntax.words.clear()
        return syntax

    def _walk(self, syntax: _Syntax, node: object, variables: Collection[str]) -> None:
        if isinstance(node, list):
            for item in node:
                if not (isinstance(item, ast.Expr) and is_docstring(item)):
                    self._walk(syntax, item, variables)
            syntax.words.append("]")
        elif isinstance(node, ast.Name):
            syntax.words += node.id, *(() if node.id in variables else self._meaning(syntax, node.id))
        elif isinstance(node, ast.AST):
            syntax.words.append(f"<{type(node).__name__}")
            if isinstance(node, ast.Call):
                syntax.calls.append(node)
                syntax.words.append(syntax.module.sites.get(node, ""))
            for name in node._fields:
                if name not in _MEANINGLESS:
                    self._walk(syntax, getattr(node, name), variables)
        else:
            syntax.words.append(f"={node!r}")

    def _meaning(self, syntax: _Syntax, name: str) -> Iterator[str]:
        """What a name stands for, since an import can rename it."""
        if meaning := syntax.module.names.get(name):
            yield f":{type(meaning).__name__}:{meaning.name}"
            if isinstance(meaning, Function | Constant):
                syntax.uses.append(meaning if isinstance(meaning, Function) else self._statements[meaning])

"""A grammar's text and syntax tree, held to the subset of Python that cityloom interprets."""

import ast
import re
import warnings
from collections import Counter

from cityloom.base import limits
from cityloom.base.diagnostics import Diagnostic, Severity

#: Imports from these only serve annotations, which are never evaluated.
ANNOTATION_ORIGINS = ("__future__", "typing", "collections.abc")
_ALLOWED = (
    *(ast.Module, ast.ImportFrom, ast.alias, ast.FunctionDef, ast.Lambda, ast.arguments, ast.arg, ast.keyword),
    *(ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr, ast.If, ast.For, ast.Assert),
    *(ast.Return, ast.Break, ast.Continue, ast.Pass),
    *(ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.Starred, ast.Call),
    *(ast.Tuple, ast.List, ast.Dict, ast.ListComp, ast.GeneratorExp, ast.comprehension),
    *(ast.JoinedStr, ast.FormattedValue, ast.IfExp, ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare),
    *(ast.boolop, ast.operator, ast.unaryop, ast.cmpop, ast.expr_context),
)
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)
_REFUSED: dict[type[ast.AST], tuple[str, str]] = {
    ast.While: ("'while'", "loop over s.repeat(...) or range(...), or let a rule ask for its own goal"),
    ast.Import: ("'import'", "import names with 'from cityloom.rules import ...' or 'from parts import ...'"),
    ast.ClassDef: ("'class'", "use functions and constants"),
    ast.Try: ("'try'", "test for the case with 'if'"),
    ast.Raise: ("'raise'", "use 'assert condition, \"message\"'"),
    ast.Global: ("'global'", "pass values down as attributes of a goal"),
    ast.Nonlocal: ("'nonlocal'", "pass values down as attributes of a goal"),
    ast.Match: ("'match'", "use 'if' and 'elif'"),
    ast.NamedExpr: ("':='", "assign on a line of its own"),
    ast.Set: ("a set", "use a tuple"),
    ast.SetComp: ("a set", "use a list"),
    ast.DictComp: ("a dict comprehension", "write the dict out"),
    ast.Delete: ("'del'", ""),
    ast.AsyncFunctionDef: ("'async'", ""),
}


class GrammarFile:
    """One grammar file, and the diagnostics found in it so far."""

    def __init__(self, name: str, text: str, is_bundled: bool = False) -> None:
        self.name = name
        #: Whether it is the library's, which a user neither wrote nor can change.
        self.is_bundled = is_bundled
        self.text = text.removeprefix("\ufeff")
        self.diagnostics: dict[Diagnostic, None] = {}  # an ordered set: a helper is checked once for each use
        #: What refused statements would have defined, and whether any of them, or a syntax error, may hide a rule.
        self.refused_names: set[str] = set()
        self.hides_rules = False
        #: For each origin that it cannot import from, the reason and maybe a hint; None where that is no error.
        self.unimportable: dict[str, tuple[str, ...] | None] = {}
        self.has_errors = False
        self._reported: Counter[Severity] = Counter()
        self._lines = re.split(r"\r\n|\r|\n", self.text)

    def describe(self, node: ast.AST, message: str, hint: str = "", severity: Severity = "error") -> Diagnostic:
        """A diagnostic that points at `node`."""
        line = getattr(node, "lineno", 0)
        # The parser counts columns in bytes.
        before = self._line(line).encode()[: getattr(node, "col_offset", 0)].decode(errors="ignore")
        return Diagnostic(severity, message, self.name, line, len(before) + 1, source=self._line(line)[:200], hint=hint)

    def report(self, node: ast.AST, message: str, hint: str = "", severity: Severity = "error") -> None:
        self.has_errors |= severity == "error"
        if (
            self._reported[severity] < 100
            and (found := self.describe(node, message, hint, severity)) not in self.diagnostics
        ):
            self._reported[severity] += 1
            self.diagnostics[found] = None

    def parse(self) -> ast.Module | None:
        """The syntax tree, less the statements that leave the subset; None if the text is not Python."""
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.text)
        except SyntaxError as error:
            nul = next((number for number, text in enumerate(self._lines, 1) if "\0" in text), 0)
            line, column = error.lineno or nul, max(error.offset or 0, 0)
            failure = Diagnostic("error", error.msg, self.name, line, column, source=self._line(line)[:200])
        except ValueError as error:
            failure = Diagnostic("error", str(error), self.name)
        except (RecursionError, MemoryError):
            failure = Diagnostic("error", f"the code nests more than {limits.NESTING} levels deep", self.name)
        else:
            self._restrict(tree, tree, 0)
            return tree
        self.diagnostics[failure] = None
        self.has_errors = self.hides_rules = True
        return None

    def _line(self, number: int) -> str:
        return self._lines[number - 1] if 0 < number <= len(self._lines) else ""

    def _restrict(self, node: ast.AST, place: ast.AST, depth: int) -> bool:
        """Report what leaves the subset, and blank the statements that hold it. Says whether `node` may stay."""
        if type(node) is ast.Name and depth < limits.NESTING:
            return True
        place = node if hasattr(node, "lineno") else place
        if depth > limits.NESTING:
            self.report(place, f"the code nests more than {limits.NESTING} levels deep", "name some of its parts")
            return False
        if refusal := _refusal(node):
            self.report(place, f"{refusal[0]} is not allowed in a grammar", refusal[1])
            return False
        for name, children in ast.iter_fields(node):
            if name in ("annotation", "returns"):  # never evaluated
                continue
            for number, child in enumerate(children if isinstance(children, list) else [children]):
                if not isinstance(child, ast.AST) or is_docstring(child) or self._restrict(child, place, depth + 1):
                    continue
                if not isinstance(child, ast.stmt) or depth >= limits.NESTING:
                    return False
                self._forget(child)
                children[number] = ast.copy_location(ast.Pass(), child)
        return True

    def _forget(self, statement: ast.stmt) -> None:
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.refused_names.add(node.id)
            elif isinstance(node, ast.alias):
                self.refused_names.add(node.asname or node.name.partition(".")[0])
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                self.refused_names.add(node.name)
                self.hides_rules = True


def is_docstring(node: ast.AST) -> bool:
    """Whether a statement is only a string or `...`."""
    match node:
        case ast.Expr(ast.Constant(value)):
            return isinstance(value, str) or value is ...
    return False


def _refusal(node: ast.AST) -> tuple[str, str] | None:
    """What is wrong with this node itself, and how to write it instead."""
    match node:
        case _ if not isinstance(node, _ALLOWED):
            return _REFUSED.get(type(node), (repr(type(node).__name__.lower()), ""))
        case ast.Constant(value):
            return _constant_refusal(value)
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if not isinstance(op, _ARITHMETIC):
            return "this operator", "use 'and', 'or' or '**'"
        case ast.UnaryOp(op=ast.Invert()):
            return "'~'", "use 'not'"
        case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
            return "changing part of a value", "make a new value instead"
        case ast.Starred(ctx=ast.Store()):
            return "a starred name", "use a slice"
        case ast.For(orelse=[_, *_]):
            return "'else' after a loop", ""
        case ast.keyword(arg=None) | ast.arguments(kwarg=ast.arg()) | ast.arguments(vararg=ast.arg()):
            return "a variable set of arguments", "name each one"
        case ast.Dict(keys=keys) if None in keys:
            return "'**' in a dict", "write each entry out"
        case ast.comprehension(is_async=1):
            return "'async'", ""
        case ast.FormattedValue(conversion=conversion) if conversion != -1:
            return "a conversion in an f-string", ""
        case ast.Call(args=args, keywords=keywords) if len(args) + len(keywords) > limits.ARGUMENTS:
            return f"a call with more than {limits.ARGUMENTS} arguments", ""
    return None


def _constant_refusal(value: object) -> tuple[str, str] | None:
    if isinstance(value, str):
        if len(value) > limits.TEXT_LENGTH:
            return f"a string of more than {limits.TEXT_LENGTH:,} characters", ""
        return ("half of a surrogate pair", "") if re.search("[\ud800-\udfff]", value) else None
    if isinstance(value, int):
        return ("a whole number above 2**53", "") if value > 2**53 else None
    if isinstance(value, float):
        return ("an infinite number", "") if value == float("inf") else None
    return None if value is None else (f"a value of type {type(value).__name__}", "")

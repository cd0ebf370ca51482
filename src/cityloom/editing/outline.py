"""What a text declares, read from its tokens, so that it holds while the text has syntax errors."""

import inspect
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from cityloom.base import limits
from cityloom.base.names import folded
from cityloom.editing.tokens import NO_TOKEN, Bracket, Lexeme, Tokens

#: No more of a declaration is quoted.
_QUOTED = 200


@dataclass(frozen=True)
class Declaration:
    """A param, or an attribute that a rule reads."""

    name: str
    token: Lexeme
    written: str


@dataclass(eq=False)
class Routine:
    """A function at the top of a text. It is a rule for each of its `goals`."""

    #: The indices of its first and last tokens.
    first: int
    last: int
    #: The token that names each goal in a decorator, by the goal's name.
    goals: dict[str, Lexeme] = field(default_factory=dict)
    name: str = ""
    parameters: Bracket | None = None
    doc: str = ""
    attributes: list[Declaration] = field(default_factory=list)
    #: Among its folded strings are the goals that it asks for, and among its names the helpers that it calls.
    strings: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)


class Outline:
    def __init__(self, source: str, tokens: Tokens) -> None:
        self._source, self._tokens = source, tokens
        #: For each import from `cityloom.rules`, its tokens from `import` on.
        self.imports: list[list[Lexeme]] = []
        #: For each name that it imports from another grammar: the origin, and its name there, or else `*`.
        self.borrowed: dict[str, tuple[str, str]] = {}
        #: The origin that each token between `from` and `import` is part of, by the token's index.
        self.origins: dict[int, str] = {}
        #: The token that gives each constant and function its name.
        self.definitions: dict[str, Lexeme] = {}
        self.functions: list[Routine] = []
        self.helpers: dict[str, Routine] = {}
        #: The first token of each constant's value.
        self.constants: dict[str, Lexeme] = {}
        self.params: list[Declaration] = []
        #: The attributes that its calls of `goal` and `defer` set.
        self.given: set[str] = set()
        #: All its strings, folded.
        self.strings: set[str] = set()
        self._read()
        #: The public goals that it has rules for, folded.
        self.goals = {folded(goal) for found in self.functions for goal in found.goals if not goal.startswith("_")}

    def function_at(self, token: Lexeme) -> Routine | None:
        return next((found for found in self.functions if found.first <= token.index <= found.last), None)

    def _read(self) -> None:
        tokens, function = self._tokens, None
        for token in tokens.all:
            if token.indent == 0:
                function = self._statement(token, function)
            elif token.kind == "string" and (value := token.value):
                self.strings.add(folded(value))
                if function:
                    function.strings.add(folded(value))
            elif token.kind == "name" and function:
                function.names.add(token.text)
            if function:
                function.last = token.index
            if token.closes and tokens[token.closes.opener.index - 1].text == "param":
                name, first = self._first_argument(token.closes), tokens[token.closes.opener.index - 1]
                if name.value:
                    self.params.append(Declaration(name.value, name, self.written(first, token)))
            elif token.within and any(tokens.spell(token.index - 2, ".", name, "(") for name in ("goal", "defer")):
                self.given.update(token.within.keywords)

    def _statement(self, first: Lexeme, above: Routine | None) -> Routine | None:
        """Note a statement at the top, and give the function that it is part of."""
        tokens, at = self._tokens, first.index
        if tokens.spell(at, "from", "cityloom", ".", "rules", "import"):
            self.imports.append(tokens.all[at + 4 : tokens.statement_end(first).index + 1])
        elif first.text == "from":
            self._borrow(tokens.all[at + 1 : tokens.statement_end(first).index + 1])
        elif tokens[at + 1].text == "=":
            self.constants[first.text] = tokens[at + 2]
        elif tokens[at + 1].text == ":" and tokens[at + 3].text == "=":
            self.constants[first.text] = tokens[at + 4]
        if first.text == "def":
            self.definitions.setdefault(tokens[at + 1].text, tokens[at + 1])
        elif first.text not in ("@", "from"):
            self._name_constants(first)
        if first.text not in ("@", "def"):
            return None
        function = above if above and not above.name else Routine(at, at)
        if function is not above:
            self.functions.append(function)
        bracket = tokens[at + 2].within
        if bracket and first.text == "def":
            function.name, function.parameters = tokens[at + 1].text, bracket
            if not function.goals:
                self.helpers[function.name] = function
            function.doc = inspect.cleandoc(tokens[tokens.statement_end(first).index + 1].value or "")
            function.attributes[:0] = [
                Declaration(argument[0].text, argument[0], self.written(argument[0], argument[-1]))
                for argument in bracket.arguments[1:]
                if argument and argument[0].kind == "name"
            ]
        elif bracket and tokens[at + 1].text == "rule":
            name = self._first_argument(bracket)
            if goal := self.constants.get(name.text, name).value:
                function.goals[goal] = name
            function.attributes += self._read_by_when(bracket)[: limits.ARGUMENTS]
        return function

    def _borrow(self, statement: list[Lexeme]) -> None:
        """`statement` has the tokens after `from`."""
        before = list(takewhile(lambda token: token.text != "import", statement))
        origin = "".join(token.text for token in before)
        self.origins |= dict.fromkeys((token.index for token in before), origin)
        for token in statement[len(before) + 1 :]:
            if token.text == "*":
                self.borrowed[f"*{origin}"] = origin, "*"
            elif token.kind == "name" and token.text != "as":
                is_alias = self._tokens[token.index - 1].text == "as"
                self.borrowed[token.text] = origin, self._tokens[token.index - 2].text if is_alias else token.text

    def _name_constants(self, first: Lexeme) -> None:
        """Those of a statement such as `A, B = ...` or `A: float = ...`."""
        while first.kind == "name" and (after := self._tokens[first.index + 1].text) in (",", "=", ":"):
            self.definitions.setdefault(first.text, first)
            first = self._tokens[first.index + 2] if after == "," else NO_TOKEN

    def _read_by_when(self, bracket: Bracket) -> list[Declaration]:
        """The parameters after the shape of a decorator's lambda, or of the function above that it names."""
        for number, argument in enumerate(bracket.arguments):
            if bracket.keyword(number) == "when" and argument[2:]:
                if argument[2].text != "lambda":
                    return self.helpers[argument[2].text].attributes if argument[2].text in self.helpers else []
                found = []
                for before, parameter in pairwise(bracket.arguments[number:]):
                    if not parameter or any(token.text == ":" for token in before):
                        break
                    found.append(Declaration(parameter[0].text, parameter[0], parameter[0].text))
                return found
        return []

    def _first_argument(self, bracket: Bracket) -> Lexeme:
        """Its last token, which leaves out a keyword."""
        return bracket.arguments[0][-1] if bracket.arguments[0] else NO_TOKEN

    def written(self, first: Lexeme, last: Lexeme) -> str:
        return " ".join(self._source[first.start : min(last.end, first.start + _QUOTED)].split())

"""What the language makes of a name in a text, and which of its functions is being called at a place."""

from dataclasses import dataclass

from cityloom.editing.language import exported_names, python_builtins
from cityloom.editing.outline import Outline
from cityloom.editing.tokens import Bracket, Lexeme, Tokens
from cityloom.engine.tree import LIGHT
from cityloom.wire.language import Definition, DescribedParameter

#: How many steps are followed back to find an expression's type, and how many brackets outward to find a call.
_DEPTH = 8


@dataclass(frozen=True)
class Call:
    definition: Definition
    bracket: Bracket
    #: The place of the argument in hand, from 0.
    argument: int

    @property
    def keyword(self) -> str | None:
        return self.bracket.keyword(self.argument)

    @property
    def positional(self) -> int:
        """How many arguments without a keyword come before the one in hand."""
        return sum(not self.bracket.keyword(number) for number in range(self.argument))

    @property
    def parameter(self) -> DescribedParameter | None:
        """The one that the argument in hand is for."""
        parameters = self.definition.parameters
        if self.keyword or self.positional < self.argument:
            found = [one for one in parameters if one.name == self.keyword and takes_keyword(one)]
        else:
            found = [one for one in parameters if one.kind.startswith("positional")][self.argument :]
            found += [one for one in parameters if one.kind == "var_positional"]
        return next(iter(found + [one for one in parameters if one.kind == "var_keyword"]), None)

    @property
    def takes_goal(self) -> bool:
        return self._is_for("goal", "name") or bool(self.parameter and self.parameter.name in ("goal", "leaf"))

    @property
    def takes_param(self) -> bool:
        return self._is_for("param", "name")

    @property
    def takes_attribute(self) -> bool:
        return any(self._is_for(function, "attributes") for function in ("goal", "defer", "mark"))

    @property
    def takes_mark(self) -> bool:
        return self._is_for("mark", "name")

    @property
    def takes_texture(self) -> bool:
        return self._is_for("material", "texture") or self._is_for("material", "normal_texture")

    def goals(self, outline: Outline) -> list[str]:
        """Those that a call of `goal` names, or of the rule that defers. A mark has none, whatever it is called."""
        if self.definition.name == "defer" and (rule := outline.function_at(self.bracket.opener)):
            return list(rule.goals)
        return _strings_in(self.bracket.arguments[0]) if self.definition.name == "goal" else []

    @property
    def marks_light(self) -> bool:
        return self.definition.name == "mark" and LIGHT in map(str.casefold, _strings_in(self.bracket.arguments[0]))

    def _is_for(self, function: str, parameter: str) -> bool:
        return self.definition.name == function and self.parameter is not None and self.parameter.name == parameter


def _strings_in(argument: list[Lexeme], depth: int = 0) -> list[str]:
    """Also those in its brackets, as in a `choice`."""
    inner = [part for token in argument if token.closes and depth < _DEPTH for part in token.closes.arguments]
    own = [value for token in argument if (value := token.value)]
    return own + [value for part in inner for value in _strings_in(part, depth + 1)]


def takes_keyword(parameter: DescribedParameter) -> bool:
    return parameter.kind in ("positional_or_keyword", "keyword_only")


def call_after(tokens: Tokens, token: Lexeme) -> Call | None:
    """The innermost call that is open just after a token, if it is of one of the language's functions."""
    bracket, argument = token.within, token.commas
    for _ in range(_DEPTH):
        if bracket is None:
            break
        callee = tokens[bracket.opener.index - 1]
        if bracket.opener.text == "(" and callee.kind == "name":
            found = None if tokens[callee.index - 1].text == "def" else definition_of(tokens, callee)
            return Call(found, bracket, argument) if found and found.kind in ("function", "method") else None
        # A comma belongs to the bracket that it stands in, so the token before an opener counts the outer one's.
        bracket, argument = bracket.outer, callee.commas
    return None


def call_fed_by(tokens: Tokens, token: Lexeme) -> Call | None:
    """The call that gets a token's value: one of a `choice`'s options goes to the call around that."""
    call = call_after(tokens, token)
    if call and call.definition.name == "choice" and call.parameter and call.parameter.name == "options":
        return call_after(tokens, tokens[call.bracket.opener.index - 1])
    return call


def definition_of(tokens: Tokens, name: Lexeme, depth: int = 0) -> Definition | None:
    if tokens[name.index - 1].text == ".":
        members = members_after(tokens, tokens[name.index - 2], depth + 1)
        return next((member for member in members if member.name == name.text), None)
    return exported_names().get(name.text) or python_builtins().get(name.text)


def members_after(tokens: Tokens, last: Lexeme, depth: int = 0) -> list[Definition]:
    """What can follow a dot after the expression that ends at `last`."""
    owner = exported_names().get(_type_of(tokens, last, depth))
    return owner.members if owner else []


def _type_of(tokens: Tokens, last: Lexeme, depth: int) -> str:
    """Nearly all that has members is a shape, so whatever is not known to be something else is taken for one."""
    if depth > _DEPTH or last.text == "]":
        return "Shape"
    if last.closes:
        called = definition_of(tokens, tokens[last.closes.opener.index - 1], depth)
        return called.type if called and called.type not in ("", "Item") else "Shape"
    if last.kind != "name":
        return ""
    if tokens[last.index - 1].text == ".":
        member = definition_of(tokens, last, depth)
        return member.type if member else ""
    for earlier in (token for token in reversed(tokens.all[: last.index]) if token.text == last.text):
        is_first, after = earlier.indent is not None, tokens[earlier.index + 1].text
        if after == ":" and (is_first or tokens[earlier.index - 1].text in ("(", ",")):
            return tokens[earlier.index + 2].text
        if after == "=" and is_first and (end := tokens.statement_end(earlier)).index < last.index:
            return _type_of(tokens, end, depth + 1)
    return "Shape"

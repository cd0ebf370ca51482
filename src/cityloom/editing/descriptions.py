"""The Markdown that describes an operation, a goal, a param or an attribute."""

import re
from collections.abc import Iterable, Sequence

from cityloom.base.roles import ROLE, role_of
from cityloom.editing.outline import Declaration
from cityloom.editing.project import RuleSite
from cityloom.editing.text import Text
from cityloom.editing.tokens import Lexeme
from cityloom.editing.workspace import library
from cityloom.grammar.attributes import ENGINE_WORDS, LIBRARY_WORDS
from cityloom.wire.language import Definition, DescribedParameter

LIGHT_MARK = "A point light, with a `color`, an `intensity` and a `range`."
LIGHT_ATTRIBUTES = {
    "color": 'The light\'s colour, as `"#rrggbb"` or `"#rgb"`; white by default.',
    "intensity": "The light's intensity in candela; 100 by default.",
    "range": "How far the light reaches, in metres; 10 by default.",
}
_KNOWN_WORDS = LIBRARY_WORDS | ENGINE_WORDS
_ABOUT_ROLE = (
    "What this node is, for colliders, picking, floor plans and exports. The nodes below do not take the role on."
)
_STARS = {"var_positional": "*", "var_keyword": "**"}
_MOST_LISTED = 12


def written(parameter: DescribedParameter) -> str:
    annotation = f": {parameter.type}" if parameter.type else ""
    default = "" if parameter.default is None else f" = {parameter.default}"
    return _STARS.get(parameter.kind, "") + parameter.name + annotation + default


def signature(definition: Definition) -> str:
    name, gives = definition.name, "" if definition.type == "None" or definition.name == "rule" else definition.type
    if definition.kind in ("function", "method"):
        return f"{name}({', '.join(map(written, definition.parameters))})" + (gives and f" -> {gives}")
    return name + (gives and (f" = {gives}" if definition.kind == "type" else f": {gives}"))


def describe_definition(definition: Definition) -> str:
    return _entry(signature(definition), definition.doc)


def describe_goal(rules: Sequence[RuleSite]) -> str:
    attributes = dict.fromkeys(attribute.name for rule in rules for attribute in rule.function.attributes)
    role = role_of(rules[0].goal)
    return _entry(
        f'goal "{rules[0].goal}"',
        _as_text(next((rule.function.doc for rule in rules if rule.function.doc), "")),
        f"Has the role `{role.word}`, whoever's rule fulfils it." if role else "",
        _listed("Reads", (f"`{name}`" for name in attributes)),
        _listed("Rules:", (_place(rule.text, rule.token) for rule in rules)),
    )


def describe_user_name(text: Text, name: Lexeme) -> str:
    """A constant or a function that a grammar defines."""
    helper = text.outline.helpers.get(name.text)
    heading = text.outline.written(name, text.tokens.statement_end(name)).removesuffix(":")
    return _entry(heading, _as_text(helper.doc if helper else ""), _listed("Defined in", [_place(text, name)]))


def describe_param(declarations: Sequence[tuple[Text, Declaration]]) -> str:
    places = _listed("Declared in", (_place(text, found.token) for text, found in declarations))
    return _entry(declarations[0][1].written, "A param, which a spec's `[params]` can set.", places)


def describe_attribute(name: str, readers: Sequence[tuple[Text, Declaration]]) -> str:
    words = ", ".join(f'`"{word}"`' for word in words_of(name, readers))
    return _entry(
        # A lambda's parameter has no type.
        next((found.written for _, found in readers if found.written != name), name),
        _ABOUT_ROLE if name == ROLE else "An attribute, which passes down the tree.",
        "It steers the output of everything below." if name in ENGINE_WORDS and name != ROLE else "",
        words and f"Known values: {words}.",
        _listed("Read in", (_place(text, found.token) for text, found in readers)),
    )


def words_of(name: str, readers: Sequence[tuple[Text, Declaration]]) -> list[str]:
    """An attribute's known values: the library's or the engine's, and the plain words in a reader's `Literal`."""
    literals = (inside for _, found in readers for inside in re.findall(r"Literal\[([^]]*)", found.written))
    own = (word for inside in literals for _, word in re.findall(r"""(["'])([\w -]+)\1""", inside))
    return list(dict.fromkeys([*_KNOWN_WORDS.get(name, ()), *own]))


def file_label(text: Text) -> str:
    return f"library/{text.name}" if text.real_path in library() else text.name


def _entry(heading: str, *paragraphs: str) -> str:
    return "\n\n".join([f"```python\n{' '.join(heading.split())}\n```", *filter(None, paragraphs)])


def _listed(label: str, items: Iterable[str]) -> str:
    found = list(dict.fromkeys(items))
    rest = f" and {len(found) - _MOST_LISTED} more" if len(found) > _MOST_LISTED else ""
    return f"{label} {', '.join(found[:_MOST_LISTED])}{rest}." if found else ""


def _place(text: Text, token: Lexeme) -> str:
    return _as_text(f"{file_label(text)}:{text.line_number(token.start)}")


def _as_text(words: str) -> str:
    """A user's words make no link, image or HTML. Backticks around a plain name still mark code."""
    return re.sub(r"(`[\w .=\"]+`)|[\\`*_<\[#]", lambda match: match[1] or f"\\{match[0]}", words)

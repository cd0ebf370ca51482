"""Completion of members, imports, keyword arguments, goals, params, attributes and their words."""

import keyword
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from lsprotocol.types import CompletionItemKind as ItemKind

from cityloom.assets.patterns import PATTERNS
from cityloom.base.roles import ROLE
from cityloom.editing import descriptions
from cityloom.editing.calls import Call, call_after, call_fed_by, members_after, takes_keyword
from cityloom.editing.language import exported_names, python_builtins
from cityloom.editing.outline import Outline, Routine
from cityloom.editing.project import Project
from cityloom.editing.tokens import Lexeme
from cityloom.grammar.attributes import ENGINE_WORDS
from cityloom.wire.language import Definition

_KEYWORDS = (
    *("and", "assert", "break", "continue", "def", "elif", "else", "for", "if", "in", "lambda", "not", "or", "pass"),
    *("return", "False", "None", "True"),
)
_BEFORE_A_NAME = ("import", "(", ",")
_KINDS = {"function": ItemKind.Function, "method": ItemKind.Method, "property": ItemKind.Property}


@dataclass(frozen=True)
class Offer:
    label: str
    kind: ItemKind
    detail: str = ""
    description: str = ""
    #: What else must be inserted, and at which offset, to import it.
    importing: tuple[int, str] | None = None


def complete(project: Project, offset: int) -> tuple[int, list[Offer]]:
    """The offset from which an offer replaces what was typed, and the offers, the likeliest first."""
    source, tokens = project.own.source, project.own.tokens
    token = tokens.before(offset)
    line_start = max(source.rfind("\n", 0, offset), source.rfind("\r", 0, offset)) + 1
    if "#" in source[max(token.end, line_start) : offset] or (token.kind == "number" and offset <= token.end):
        return offset, []
    if token.kind == "string" and offset <= token.end:
        is_inside = offset < token.end or token.value is None
        is_plain = token.text[0] in "\"'" and token.text[:3] != token.text[0] * 3
        return token.start + 1, list(_in_string(project, token)) if is_inside and is_plain else []
    if origin := re.fullmatch(r"\ufeff?from +([\w.]*)", source[line_start:offset]):
        return offset - len(origin[1]), [Offer("cityloom.rules", ItemKind.Module)]
    is_word = token.kind == "name" and offset <= token.end
    start, previous = (token.start, tokens[token.index - 1]) if is_word else (offset, token)
    is_new_statement = token.indent is not None if is_word else previous.end <= line_start and not previous.within
    if is_new_statement:
        return start, _unique(_names(project, token, start))
    return start, _unique(_after(project, previous, token, start))


def _in_string(project: Project, string: Lexeme) -> Iterator[Offer]:
    tokens, function = project.own.tokens, project.own.outline.function_at(string)
    if tokens[string.index - 1].text in ("==", "!="):
        # A lambda that is still being typed belongs to no rule yet, so the name alone decides.
        name = tokens[string.index - 2].text
        readers = project.attributes(function.goals if function else ()).get(name, [])
        yield from _words(descriptions.words_of(name, readers))
    elif call := call_fed_by(tokens, string):
        yield from _for_argument(project, string, call)


def _for_argument(project: Project, string: Lexeme, call: Call) -> Iterator[Offer]:
    # The rule or the param in hand declares whatever has been typed so far.
    if call.takes_goal:
        for found in project.goals.values():
            if rules := [rule for rule in found if rule.token is not string]:
                where = descriptions.file_label(rules[0].text)
                yield Offer(rules[0].goal, ItemKind.Class, where, descriptions.describe_goal(rules))
    elif call.takes_param:
        for name, declared in project.params.items():
            if others := [(text, one) for text, one in declared if one.token is not string]:
                where = descriptions.file_label(others[0][0])
                yield Offer(name, ItemKind.Constant, where, descriptions.describe_param(others))
    elif call.takes_attribute:
        name = call.keyword or ""
        yield from _words(
            descriptions.words_of(name, project.attributes(call.goals(project.own.outline)).get(name, []))
        )
    elif call.takes_mark:
        yield Offer("Light", ItemKind.Class, "mark", descriptions.LIGHT_MARK)
    elif call.parameter:
        yield from _words(PATTERNS if call.takes_texture else call.parameter.choices)


def _words(words: Iterable[str]) -> Iterator[Offer]:
    return (Offer(word, ItemKind.EnumMember) for word in words)


def _after(project: Project, previous: Lexeme, token: Lexeme, start: int) -> Iterator[Offer]:
    tokens, outline = project.own.tokens, project.own.outline
    begins_argument = previous.text in ("(", ",")
    function, call = outline.function_at(previous), call_after(tokens, previous)
    if previous.text == ".":
        yield from map(_offer, members_after(tokens, tokens[previous.index - 1]))
    elif any(names[0].index <= previous.index <= names[-1].index for names in outline.imports):
        imported = {name.text for names in outline.imports for name in names if name.start != start}
        yield from (_offer(found) for name, found in exported_names().items() if name not in imported)
    elif begins_argument and function and previous.within is function.parameters:
        yield from _readable(project, function, start) if function.goals and previous.commas else ()
    elif previous.text not in ("def", "for", "lambda"):
        if begins_argument and call and call.bracket is previous.within:
            yield from _free_keywords(project, call)
        yield from _names(project, token, start)


def _free_keywords(project: Project, call: Call) -> Iterator[Offer]:
    """For `goal`, they are the attributes that the rules below read, and those that steer the output."""
    taken = set(call.bracket.keywords)
    if call.takes_attribute:
        readers = project.attributes(call.goals(project.own.outline))
        names = (*readers, *ENGINE_WORDS) if call.definition.name != "mark" else (ROLE,)
        described = descriptions.LIGHT_ATTRIBUTES if call.marks_light else {}
        described = described | {name: descriptions.describe_attribute(name, readers.get(name, [])) for name in names}
        for name in (name for name in described if name not in taken):
            yield Offer(f"{name}=", ItemKind.Field, "attribute", described[name])
    for place, parameter in enumerate(call.definition.parameters):
        is_filled = parameter.name in taken or (parameter.kind != "keyword_only" and place < call.positional)
        if takes_keyword(parameter) and not is_filled:
            yield Offer(f"{parameter.name}=", ItemKind.Field, parameter.type)


def _readable(project: Project, rule: Routine, start: int) -> Iterator[Offer]:
    """The attributes that a rule could take as parameters: those that its goal's rules read, or that any rule sets."""
    own = {attribute.token for attribute in rule.attributes}
    readers = {
        name: others
        for name, found in project.attributes(rule.goals).items()
        if (others := [(text, one) for text, one in found if one.token not in own])
    }
    taken = {token.text for token in own if token.start != start}
    for name in (*readers, *(name for text in project.texts for name in sorted(text.outline.given))):
        if name not in taken:
            yield Offer(name, ItemKind.Field, "attribute", descriptions.describe_attribute(name, readers.get(name, [])))


def _names(project: Project, token: Lexeme, start: int) -> Iterator[Offer]:
    tokens, outline = project.own.tokens, project.own.outline
    known = exported_names().keys() | python_builtins().keys() | set(keyword.kwlist)
    if function := outline.function_at(token):
        for one in tokens.all[function.first : function.last + 1]:
            is_variable = tokens[one.index - 1].text not in (".", "def") and one.text not in known
            is_keyword = one.within not in (None, function.parameters) and tokens[one.index + 1].text == "="
            if one.kind == "name" and is_variable and not is_keyword and one.start != start:
                yield Offer(one.text, ItemKind.Variable)
    yield from (Offer(name, ItemKind.Constant) for name in outline.constants)
    yield from (Offer(name, ItemKind.Function) for name in outline.helpers if name)
    yield from (replace(_offer(found), importing=_importing(outline, name)) for name, found in exported_names().items())
    yield from map(_offer, python_builtins().values())
    yield from (Offer(word, ItemKind.Keyword) for word in _KEYWORDS)


def _importing(outline: Outline, name: str) -> tuple[int, str] | None:
    if not outline.imports or any(token.text in (name, "*") for names in outline.imports for token in names):
        return None
    first = outline.imports[0]
    listed = [token for before, token in pairwise(first) if token.kind == "name" and before.text in _BEFORE_A_NAME]
    if later := next((token for token in listed if token.text > name), None):
        return later.start, f"{name}, "
    last = next(token for token in reversed(first) if token.kind == "name" or token.text == "(")
    return last.end, f", {name}" if listed else f" {name}"


def _offer(definition: Definition) -> Offer:
    kind = _KINDS.get(definition.kind, ItemKind.Class)
    return Offer(definition.name, kind, descriptions.signature(definition), definition.doc)


def _unique(offers: Iterable[Offer]) -> list[Offer]:
    first: dict[str, Offer] = {}
    for offer in offers:
        first.setdefault(offer.label, offer)
    return list(first.values())

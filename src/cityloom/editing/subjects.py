"""What the name or string under the pointer stands for: the answer to hover, and to going to its definition."""

from dataclasses import dataclass, field

from cityloom.editing.calls import call_after, call_fed_by, definition_of
from cityloom.editing.descriptions import (
    LIGHT_ATTRIBUTES,
    LIGHT_MARK,
    describe_attribute,
    describe_definition,
    describe_goal,
    describe_param,
    describe_user_name,
)
from cityloom.editing.project import Project
from cityloom.editing.text import Text
from cityloom.editing.tokens import NO_TOKEN, Lexeme


@dataclass(frozen=True)
class Subject:
    token: Lexeme
    description: str
    #: Where it is defined.
    places: list[tuple[Text, Lexeme]] = field(default_factory=list)


def subject_at(project: Project, offset: int) -> Subject | None:
    tokens = project.own.tokens
    for token in (tokens.before(offset + 1), tokens.before(offset)):  # a cursor may stand at the end of its word
        if offset <= token.end and token.kind == "string":
            return _of_string(project, token, token)
        if offset <= token.end and token.kind == "name":
            return _of_name(project, token)
    return None


def _of_string(project: Project, token: Lexeme, string: Lexeme) -> Subject | None:
    """`token` is the string itself, or a constant that holds it."""
    value, call = string.value or "", call_fed_by(project.own.tokens, token)
    if call and call.takes_param:
        return _of_param(project, token, value)
    if call and call.takes_mark:  # no rule runs for a mark
        return Subject(token, LIGHT_MARK) if call.marks_light else None
    rules = project.rules_for([value])
    # A goal's name may also wait in a list or go to a helper. There, only its own spelling is taken for it.
    if rules and ((call and call.takes_goal) or any(rule.goal == value for rule in rules)):
        return Subject(token, describe_goal(rules), [(rule.text, rule.token) for rule in rules])
    return None


def _of_param(project: Project, token: Lexeme, name: str) -> Subject | None:
    found = project.params.get(name)
    return Subject(token, describe_param(found), [(text, one.token) for text, one in found]) if found else None


def _of_attribute(project: Project, token: Lexeme, goals: list[str]) -> Subject:
    readers = project.attributes(goals).get(token.text, [])
    return Subject(token, describe_attribute(token.text, readers), [(text, one.token) for text, one in readers])


def _of_name(project: Project, token: Lexeme) -> Subject | None:
    tokens, outline = project.own.tokens, project.own.outline
    if (origin := outline.origins.get(token.index)) and (other := project.imported(project.own, origin)):
        return Subject(token, f"`{other.name}`", [(other, NO_TOKEN)])
    call = call_after(tokens, token)
    if call and call.keyword == token.text and call.bracket.arguments[call.argument][0] is token:
        if call.marks_light and token.text in LIGHT_ATTRIBUTES:
            return Subject(token, LIGHT_ATTRIBUTES[token.text])
        if call.takes_attribute:
            return _of_attribute(project, token, call.goals(outline))
        return Subject(token, describe_definition(call.definition))
    if tokens[token.index - 1].text != ".":
        function = outline.function_at(token)
        if function and function.goals and any(attribute.name == token.text for attribute in function.attributes):
            return _of_attribute(project, token, list(function.goals))
        if value := outline.constants.get(token.text):
            if tokens.spell(value.index, "param", "("):
                return _of_param(project, token, tokens[value.index + 2].value or "")
            return _of_string(project, token, value)
        if found := project.defined(project.own, token.text):
            return Subject(token, describe_user_name(*found), [found])
    definition = definition_of(tokens, token)
    return Subject(token, describe_definition(definition)) if definition else None

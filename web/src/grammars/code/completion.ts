// Completion of members, imports, keyword arguments, goals and other strings.

import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  insertCompletionText,
  pickedCompletion,
} from "@codemirror/autocomplete";
import type { ChangeSpec, Text } from "@codemirror/state";
import type { Definition, Language } from "../../wire";
import { describe, describeGoal } from "./help";
import { type Call, callAt, membersAt, takesGoal, takesKeyword } from "./language";
import { allGoals, goalNamed } from "./outline";
import { indexBefore, stringValue, type Token, tokensOf } from "./tokens";

const MODULE = "cityloom.rules";
const IMPORT = /^from[ \t]+cityloom\.rules[ \t]+import[ \t]*(\([^)]*|.*)/gm;
const WORD = /^\p{XID_Continue}*$/u;
const KEYWORDS = "and assert break continue def elif else False for if in lambda None not or pass return True".split(
  " ",
);

export function complete(language: Language, context: CompletionContext): CompletionResult | null {
  const { pos, state } = context;
  const tokens = tokensOf(state.doc);
  const index = indexBefore(tokens, pos);
  const token = tokens[index];
  const touching = token && token.to >= pos ? token : undefined;
  if (touching?.kind === "comment" || touching?.kind === "number") return null;
  const call = callAt(language, tokens, pos);
  if (touching?.kind === "string") return inString(language, context, touching, call);

  const word = touching?.kind === "name" ? touching : undefined;
  const previous = word ? index - 1 : index;
  const offer = (options: Completion[]) => ({ from: word?.from ?? pos, options, validFor: WORD });
  const line = state.doc.lineAt(pos);
  const origin = /^from\s+([\w.]*)$/.exec(line.text.slice(0, pos - line.from))?.[1];
  if (origin !== undefined) {
    return { from: pos - origin.length, options: [{ label: MODULE, type: "namespace", apply: `${MODULE} import ` }] };
  }
  if (tokens[previous]?.text === ".") return offer(membersAt(language, tokens, previous - 1).map(option));
  if ((!word && !context.explicit) || ["def", "for", "lambda"].includes(tokens[previous]?.text ?? "")) return null;

  const imports = importsOf(state.doc);
  const isImported = (name: string) => name !== word?.text && imports.some(({ names }) => names.includes(name));
  if (imports.some(({ from, to }) => from <= pos && pos <= to)) {
    return offer(language.names.filter(({ name }) => !isImported(name)).map(option));
  }
  return offer([
    ...(call && previous < call.bracket.start ? keywordsOf(language, context, call) : []),
    ...language.names.map((found) => ({ ...option(found), apply: applyAndImport })),
    ...language.builtins.map((found) => ({ ...option(found), boost: -1 })),
    ...KEYWORDS.map((label) => ({ label, type: "keyword", boost: -1 })),
  ]);
}

function option(definition: Definition): Completion {
  const { name, kind, parameters, type } = definition;
  const names = parameters.map((parameter) => parameter.name);
  const detail =
    kind === "type" ? "" : kind === "property" ? type : `(${names.slice(0, 4).join(", ")}${names[4] ? ", …" : ""})`;
  return { label: name, type: kind, detail, info: () => describe(definition) };
}

function inString(language: Language, { pos, state }: CompletionContext, token: Token, call: Call | undefined) {
  const isClosed = stringValue(token) !== undefined;
  if (!call || !/^["'](?!["']{2})/.test(token.text) || (isClosed && pos === token.to)) return null;
  let options: Completion[] = (call.parameter?.choices ?? []).map((label) => ({ label, type: "enum" }));
  if (takesGoal(call)) {
    const goals = allGoals(state.doc, language.goals);
    const typed = stringValue(token);
    options = goals
      // The rule in hand declares whatever has been typed so far.
      .filter((goal) => call.definition.name !== "rule" || goal.name !== typed || "files" in goal)
      .map((goal) => {
        const isBundled = "files" in goal;
        const info = () => describeGoal(goal);
        return { label: goal.name, type: "class", detail: isBundled ? "library" : "", boost: isBundled ? 0 : 1, info };
      });
  } else if (call.definition.name === "param" && call.parameter?.name === "name") {
    options = language.params.map(({ name }) => ({ label: name, type: "constant", detail: "library" }));
  }
  return { from: token.from + 1, options, validFor: /^[^"']*$/ };
}

/** The parameters that are still free; for `goal`, the attributes that the goal's rules read. */
function keywordsOf(language: Language, { state }: CompletionContext, { definition, bracket }: Call): Completion[] {
  const positional = bracket.position - bracket.keywords.length;
  let free = definition.parameters.slice(positional).filter(takesKeyword);
  if (definition.name === "goal" && positional) {
    const name = stringValue(tokensOf(state.doc).find((token, at) => at > bracket.open && token.text !== "\n"));
    const reads = goalNamed(allGoals(state.doc, language.goals), name)?.attributes ?? [];
    free = reads.map((name) => ({ name, kind: "keyword_only", type: "attribute", default: null, choices: [] }));
  }
  return free
    .filter(({ name }) => !bracket.keywords.includes(name))
    .map(({ name, type }) => ({ label: `${name}=`, type: "property", detail: type, boost: 2 }));
}

/** Each import from `cityloom.rules`: where its names stand, and what they are. */
function importsOf(doc: Text) {
  return Array.from(doc.toString().matchAll(IMPORT), (match) => {
    const list = match[1] ?? "";
    const to = match.index + match[0].length;
    return { from: to - list.length, to, list, names: list.match(/\w+/g) ?? ([] as string[]) };
  });
}

/** Inserts one of the language's names, and imports it if the text has not. */
const applyAndImport: Completion["apply"] = (view, completion, from, to) => {
  const { label } = completion;
  const inserted = insertCompletionText(view.state, label, from, to);
  view.dispatch(
    { ...inserted, annotations: pickedCompletion.of(completion) },
    { changes: importing(view.state.doc, label) },
  );
};

function importing(doc: Text, name: string): ChangeSpec {
  const imports = importsOf(doc);
  if (imports.some(({ names }) => names.includes(name))) return [];
  const [first] = imports;
  if (!first) return { from: 0, insert: `from ${MODULE} import ${name}\n` };
  const later = Array.from(first.list.replace(/#.*/g, (comment) => " ".repeat(comment.length)).matchAll(/\w+/g));
  const next = later.find((match) => match[0] > name);
  const last = later.at(-1);
  if (next) return { from: first.from + next.index, insert: `${name}, ` };
  return last
    ? { from: first.from + last.index + last[0].length, insert: `, ${name}` }
    : { from: first.to, insert: ` ${name}` };
}

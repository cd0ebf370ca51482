// What a text declares: its goals and its params.

import type { Text } from "@codemirror/state";
import type { ParamValue } from "../../ui/typed";
import type { LibraryGoal } from "../../wire";
import { argumentsOf, stringValue, type Token, tokensOf } from "./tokens";

export type Goal = Omit<LibraryGoal, "files">;

export interface Param {
  name: string;
  /** Undefined where it is worked out, not written out. */
  default: ParamValue | undefined;
}

/** Each call of a function, with the value of its first argument and the rest as tokens. */
function* callsOf(tokens: Token[], name: string) {
  for (const [index, token] of tokens.entries()) {
    if (token.text === name && tokens[index + 1]?.text === "(") {
      const [first, ...rest] = argumentsOf(tokens, index + 1);
      const label = stringValue(first?.at(-1));
      if (label) yield { index, label, rest };
    }
  }
}

/** In the text's order, private ones included. */
export function goalsOf(doc: Text): Goal[] {
  const tokens = tokensOf(doc);
  const goals = new Map<string, Goal>();
  for (const { index, label } of callsOf(tokens, "rule")) {
    let def = index;
    while (def < tokens.length && tokens[def]?.text !== "def") def++;
    const reads = argumentsOf(tokens, def + 2).map((parameter) => parameter[0]?.text ?? "");
    const goal = goals.get(label.toLowerCase()) ?? { name: label, summary: "", attributes: [] };
    goal.attributes = [...new Set([...goal.attributes, ...reads.slice(1)])];
    goals.set(label.toLowerCase(), goal);
  }
  return [...goals.values()];
}

export function paramsOf(doc: Text): Param[] {
  const params = new Map<string, ParamValue | undefined>();
  for (const { label, rest } of callsOf(tokensOf(doc), "param")) {
    const given = rest.find((argument) => argument[0]?.text === "default")?.slice(2) ?? rest[0] ?? [];
    params.set(label, literal(given));
  }
  return Array.from(params, ([name, value]) => ({ name, default: value }));
}

function literal(tokens: Token[]): ParamValue | undefined {
  const text = tokens.map((token) => token.text).join("");
  if (text === "True" || text === "False") return text === "True";
  if (tokens.length === 1 && tokens[0]?.kind === "string") return stringValue(tokens[0]);
  const number = Number(text.replaceAll("_", ""));
  return text && Number.isFinite(number) ? number : undefined;
}

/** The text's own goals, then the library's others. */
export function allGoals(doc: Text, library: Goal[]): Goal[] {
  const own = goalsOf(doc);
  return [...own, ...library.filter((goal) => !goalNamed(own, goal.name))];
}

export function goalNamed(goals: Goal[], name: string | undefined): Goal | undefined {
  return goals.find((goal) => goal.name.toLowerCase() === name?.toLowerCase());
}

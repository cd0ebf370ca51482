// Python as a flat list of tokens. Help is wanted in unfinished code, where a syntax tree is mostly error nodes.

import type { Text } from "@codemirror/state";

export interface Token {
  kind: "comment" | "string" | "number" | "name" | "mark";
  text: string;
  from: number;
  to: number;
}

const KINDS = ["comment", "string", "number", "name", "mark"] as const;
const TOKEN = new RegExp(
  [
    /(#.*)/,
    /([rRfF]{0,2}(?:"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?))/,
    /((?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][+-]?\d+)?)/,
    /([\p{XID_Start}_]\p{XID_Continue}*)/u,
    /([=!<>]=|\S|\n)/,
  ]
    .map((part) => part.source)
    .join("|"),
  "gu",
);

const tokenized = new WeakMap<Text, Token[]>();

export function tokensOf(doc: Text): Token[] {
  let tokens = tokenized.get(doc);
  if (!tokens) {
    tokens = Array.from(doc.toString().matchAll(TOKEN), (match) => ({
      kind: KINDS.find((_, group) => match[group + 1] !== undefined) ?? "mark",
      text: match[0],
      from: match.index,
      to: match.index + match[0].length,
    }));
    tokenized.set(doc, tokens);
  }
  return tokens;
}

/** The index of the last token that begins before a position, or -1. */
export function indexBefore(tokens: Token[], position: number): number {
  return tokens.findLastIndex((token) => token.from < position);
}

/** What a plain, finished string says. */
export function stringValue(token: Token | undefined): string | undefined {
  return token?.kind === "string" ? /^(["'])([^\\]*?)\1$/.exec(token.text)?.[2] : undefined;
}

/** A bracket that is still open, and how far its arguments have come. */
export interface Bracket {
  /** The index of its token. */
  open: number;
  /** The index of the first token after the last comma. */
  start: number;
  /** How many arguments are finished. */
  position: number;
  /** The keyword of the argument in hand. */
  keyword?: string | undefined;
  /** Those of the finished arguments. */
  keywords: string[];
}

/** The brackets around a position, the innermost last. */
export function bracketsAt(tokens: Token[], position: number): Bracket[] {
  const stack: Bracket[] = [];
  for (const [index, token] of tokens.entries()) {
    if (token.from >= position) break;
    const inner = stack.at(-1);
    if (["def", "@", "from"].includes(token.text)) {
      stack.length = 0; // a bracket that was left open above is not this statement's
    } else if (["(", "[", "{"].includes(token.text)) {
      stack.push({ open: index, start: index + 1, position: 0, keywords: [] });
    } else if ([")", "]", "}"].includes(token.text)) {
      stack.pop();
    } else if (inner && token.text === ",") {
      if (inner.keyword) inner.keywords.push(inner.keyword);
      Object.assign(inner, { start: index + 1, position: inner.position + 1, keyword: undefined });
    } else if (inner && index === inner.start && (token.text === "\n" || token.kind === "comment")) {
      inner.start += 1;
    } else if (inner && index === inner.start + 1 && token.text === "=") {
      inner.keyword = tokens[inner.start]?.text;
    }
  }
  return stack;
}

/** The arguments between the bracket at `open` and its partner, each as its tokens. */
export function argumentsOf(tokens: Token[], open: number): Token[][] {
  const found: Token[][] = [[]];
  let depth = 0;
  for (let index = open + 1; index < tokens.length; index++) {
    const token = tokens[index] as Token;
    if (["(", "[", "{"].includes(token.text)) depth++;
    if (([")", "]", "}"].includes(token.text) && depth-- === 0) || token.text === "def") break;
    if (token.text === "," && depth === 0) found.push([]);
    else if (token.text !== "\n" && token.kind !== "comment") found.at(-1)?.push(token);
  }
  return found.filter((argument) => argument.length);
}

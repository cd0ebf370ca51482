// CodeMirror, set up for grammars.

import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { localCompletionSource, python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { lintGutter, nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, Prec, type Text } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { h } from "../../dom";
import type { Diagnostic, Language } from "../../wire";
import { complete } from "./completion";
import { hoverHelp, signatureHelp } from "./help";
import { theme } from "./theme";
import { indexBefore, tokensOf } from "./tokens";

const SEVERITIES = { error: "error", warning: "warning", suggestion: "info", note: "info" } as const;

/** A text as the editor holds it: with no byte-order mark, and one kind of line end. */
export function normalized(source: string): string {
  return source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

const WAY_OUT_MS = 3_000;

/** Tab indents, but just after Escape it moves the focus. CodeMirror alone would not if Escape closed something. */
const wayOut = Prec.highest(
  EditorView.domEventHandlers({
    keydown(event, view) {
      if (event.key === "Escape") view.setTabFocusMode(WAY_OUT_MS);
    },
  }),
);

/** Left to type over a selection itself, Chromium copies its colour into a style attribute, which the CSP refuses. */
const typingOver = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    const { from, to } = state.selection.main;
    if (inputType !== "insertText" || !data || from === to || state.readOnly) return false;
    const insert = () => state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    const isHandled = state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, insert));
    if (!isHandled) view.dispatch(insert());
    return true;
  },
});

export class Editor {
  readonly element = h("div", { class: "code" });
  private readonly view: EditorView;

  constructor(language: Language, source: string, readOnly: boolean, onChange: () => void) {
    // In a shadow root CodeMirror adopts its style sheet. Elsewhere it adds a <style>, which the CSP refuses.
    const root = this.element.attachShadow({ mode: "open" });
    const extensions = [
      [wayOut, typingOver],
      [python(), indentUnit.of("    "), indentOnInput(), bracketMatching(), closeBrackets(), history(), theme],
      [lintGutter(), lineNumbers(), highlightActiveLine(), highlightActiveLineGutter()],
      [highlightSpecialChars(), drawSelection(), hoverHelp(language), signatureHelp(language)],
      autocompletion({
        icons: false,
        override: [
          (context) => complete(language, context),
          (context) => (context.matchBefore(/(\.|\bdef |^from .*)\w*/) ? null : localCompletionSource(context)),
        ],
      }),
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        { key: "F8", run: nextDiagnostic },
        ...(readOnly ? [] : [indentWithTab]),
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...searchKeymap,
        ...historyKeymap,
      ]),
      EditorState.readOnly.of(readOnly),
      EditorView.contentAttributes.of({ "aria-label": "Source" }),
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
    ];
    this.view = new EditorView({ doc: normalized(source), extensions, root, parent: root });
  }

  get doc(): Text {
    return this.view.state.doc;
  }

  /** As one step, which can be undone. */
  replace(source: string): void {
    const changes = { from: 0, to: this.doc.length, insert: normalized(source) };
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  /** Underline each diagnostic that has a line, in place of those before. */
  mark(diagnostics: Diagnostic[]): void {
    const marks = diagnostics
      .filter(({ line }) => line > 0)
      .map((found) => ({
        ...rangeOf(this.doc, found),
        severity: SEVERITIES[found.severity],
        message: [found.message, found.hint].filter(Boolean).join("; "),
      }));
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  goTo(found: Diagnostic): void {
    const anchor = rangeOf(this.doc, found).from;
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }

  destroy(): void {
    this.view.destroy();
  }
}

/** The token or dotted name at a diagnostic's place, or the whole line if it has no column. */
function rangeOf(doc: Text, { line: number, column }: Diagnostic): { from: number; to: number } {
  const line = doc.line(Math.min(number, doc.lines));
  if (!column) return { from: line.to - line.text.trimStart().length, to: line.to };
  // The service counts characters, and CodeMirror UTF-16 units.
  const from =
    line.from +
    Array.from(line.text)
      .slice(0, column - 1)
      .join("").length;
  const tokens = tokensOf(doc);
  let last = indexBefore(tokens, from + 1);
  while (tokens[last + 1]?.text === "." && tokens[last + 2]?.kind === "name") last += 2;
  const end = tokens[last]?.to ?? from;
  return { from, to: Math.min(Math.max(end, from + 1), line.to) };
}

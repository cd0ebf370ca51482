// The editor's look. It lives in a shadow root, which the page's tokens reach and its rules do not.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: "light-dark(#8a2f9c, #d9a0ec)" },
  { tag: [tags.string, tags.escape], color: "light-dark(#256b2c, #9bd49a)" },
  { tag: [tags.number, tags.bool, tags.null], color: "light-dark(#a1480a, #f2b077)" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: "var(--info)" },
  { tag: tags.function(tags.definition(tags.variableName)), color: "var(--info)", fontWeight: "600" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

const tint = (colour: string, percent: number) => `color-mix(in srgb, var(--${colour}) ${percent}%, transparent)`;
const severities = Object.entries({ error: "bad", warning: "warn", info: "info" }).flatMap(([severity, colour]) => [
  [`.cm-lintRange-${severity}`, { background: tint(colour, 12), textDecoration: `underline wavy var(--${colour})` }],
  [`.cm-lintPoint-${severity}:after`, { borderBottomColor: `var(--${colour})` }],
  [`.cm-diagnostic-${severity}`, { borderLeft: `3px solid var(--${colour})` }],
  [`.cm-lint-marker-${severity}`, { content: "normal", background: `var(--${colour})` }],
]);

const layout = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--text-small)", overflowWrap: "normal" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
  ".cm-content": { padding: "var(--space-3) 0" },
  ".cm-cursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: tint("accent", 24),
  },
  ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
  "&.cm-focused :is(.cm-activeLine, .cm-activeLineGutter)": { background: tint("muted", 9) },
  "&.cm-focused .cm-matchingBracket": { background: tint("accent", 22) },
  ".cm-searchMatch": { background: tint("warn", 25) },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 var(--space-2) 0 0" },
  ".cm-gutter-lint": { width: "20px" },
  ".cm-gutter-lint .cm-gutterElement": { padding: "6px" },
  ".cm-lint-marker": { width: "9px", height: "9px", borderRadius: "50%" },
  ".cm-lintRange": { textUnderlineOffset: "3px", textDecorationSkipInk: "none" },
  ".cm-diagnostic": { maxWidth: "60ch", padding: "var(--space-2) var(--space-3)", overflowWrap: "anywhere" },
  ...Object.fromEntries(severities),

  ".cm-panels": { background: "var(--bg)", color: "var(--text)", borderColor: "var(--border)" },
  ".cm-button, .cm-textfield": {
    background: "var(--surface)",
    border: "1px solid var(--border-strong)",
    borderRadius: "4px",
    font: "inherit",
  },
  ".cm-panel.cm-search [name=close]": { color: "inherit" },
  ".cm-tooltip": {
    background: "var(--surface)",
    border: "1px solid var(--border-strong)",
    borderRadius: "var(--radius)",
    boxShadow: "0 1px 4px #00000033", // a deeper one would dim the line in hand
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)", maxHeight: "16em", padding: "3px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px var(--space-2)", borderRadius: "4px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent-soft)", color: "var(--text)" },
  ".cm-completionMatchedText": { color: "var(--accent)", fontWeight: "600", textDecoration: "none" },
  ".cm-completionDetail": { color: "var(--muted)", fontStyle: "normal" },
  ".cm-tooltip.cm-completionInfo": { padding: "0", whiteSpace: "normal" },
  ".entry": { maxWidth: "500px", padding: "var(--space-2) var(--space-3)" },
  ".entry p": { margin: "var(--space-1) 0 0" },
  ".entry :is(.signature, code)": { fontFamily: "var(--mono)", fontSize: "0.75rem" },
  ".entry .type": { color: "var(--muted)" },
  ".entry mark": { background: "var(--accent-soft)", color: "var(--accent)", fontWeight: "600" },
});

export const theme = [layout, syntaxHighlighting(colours)];

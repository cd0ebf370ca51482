/** A spec's edits in words, for the viewer and for the form. */

import "./edits.css";
import { type Child, h } from "../dom";
import { sentence } from "../ui/format";
import type { Diagnostic } from "../wire";
import { changeInWords, type Edit, selectionInWords } from "./edit";

const COLOUR = /^#[0-9a-f]{6}$/i;

export function swatch(colour: string): HTMLElement {
  const element = h("span", { class: "swatch" });
  element.style.background = colour;
  return element;
}

export function editInWords(edit: Edit, warnings: Diagnostic[]): HTMLElement {
  const colours = Object.values(edit.set ?? {}).filter((value) => COLOUR.test(String(value)));
  const warning = ({ message }: Diagnostic) => h("p", { class: "edit-warning" }, sentence(message));
  return h(
    "div",
    { class: "edit-words" },
    h("p", {}, changeInWords(edit), colours.map(String).map(swatch)),
    h("p", { class: "help" }, selectionInWords(edit)),
    warnings.map(warning),
  );
}

export function editList(edits: Edit[], row: (edit: Edit, index: number) => Child): HTMLElement {
  return h(
    "ol",
    { class: "edit-list", "aria-label": "Edits" },
    edits.map((edit, index) => h("li", {}, row(edit, index))),
  );
}

export function undoButton(index: number, onclick: () => void): HTMLElement {
  return h("button", { type: "button", class: "small", "aria-label": `Undo edit ${index + 1}`, onclick }, "Undo");
}

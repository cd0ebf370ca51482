/** The keys of a spec that the form has no field of its own for. They are sent too, so they must be in sight. */

import { type Child, h } from "../dom";
import { field } from "../ui/fields";
import { card } from "../ui/layout";
import { announce, read, write } from "./controls";
import { type Draft, fileTablesOf, KINDS, type Spec } from "./draft";
import { FILE_TABLES, filesWithout } from "./source-files";

function keysOf({ kind, spec }: Draft): string[] {
  const isSent = (key: string) => key !== "terrain.relief" || kind === "town";
  return Object.entries(spec).flatMap(([key, value]) => {
    if ([kind, ...fileTablesOf(kind), "interiors", "output"].includes(key))
      return Object.keys(value ?? {}).flatMap((inner) => (isSent(`${key}.${inner}`) ? `${key}.${inner}` : []));
    // The other kinds' tables are not sent, and the rest have rows of their own.
    return key in KINDS || ["terrain", "zoning", "edit", "grammars", "files"].includes(key) ? [] : [key];
  });
}

/** What is not JSON goes as text: the service reads it, or says what is wrong. */
function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim() || undefined;
  }
}

function row(key: string, control: HTMLElement, remove: () => void, help?: string): HTMLElement {
  const onclick = () => {
    remove();
    announce(element);
    element.closest<HTMLElement>("[tabindex]")?.focus();
    element.remove();
  };
  const element = h(
    "div",
    { class: "spec-row" },
    h("div", { class: "fields" }, field(key, control, help)),
    h("button", { type: "button", class: "quiet", "aria-label": `Remove ${key}`, onclick }, "✕"),
  );
  return element;
}

function keyRow(spec: Spec, key: string): HTMLElement {
  const oninput = () => write(spec, key, jsonOrText(control.value));
  const value = JSON.stringify(read(spec, key));
  const control = h("input", { name: key, class: "mono", value, autocomplete: "off", spellcheck: "false", oninput });
  return row(key, control, () => write(spec, key, undefined));
}

function filesRow(spec: Spec): HTMLElement | false {
  const names = Object.keys(filesWithout(spec, FILE_TABLES) ?? {});
  const remove = () => {
    for (const name of names) delete spec.files?.[name];
  };
  const control = h("input", { name: "files", class: "mono", value: names.join(", "), readonly: true });
  return names.length > 0 && row("files", control, remove, "Uploaded models and images");
}

/** A card of the keys that no control in `fields` is named for, if there are any. */
export function otherKeys(draft: Draft, fields: HTMLElement): Child {
  const shown = new Set(Array.from(fields.querySelectorAll("[name]"), (control) => control.getAttribute("name")));
  const keys = keysOf(draft).filter((key) => !shown.has(key));
  const rows = [...keys.map((key) => keyRow(draft.spec, key)), filesRow(draft.spec)].filter(Boolean);
  const about = h("p", { class: "help" }, "These came with the spec, and are sent with it. Their values are JSON.");
  return rows.length > 0 && card("Other keys", about, h("div", { class: "stack", tabindex: -1 }, rows));
}

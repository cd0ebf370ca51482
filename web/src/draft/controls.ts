/** Controls that each show and change one key of a spec. An empty one leaves its key out, for the default. */

import { type Attributes, type Child, fill, h } from "../dom";
import { field, select } from "../ui/fields";
import { numberOrText, wholeOrText } from "../ui/typed";

type Table = Record<string, unknown>;

/** The value of an option that no word can have. */
const OTHER = " ";

export function read(table: object, key: string): unknown {
  return key.split(".").reduce<unknown>((inner, part) => (inner as Table | undefined)?.[part], table);
}

export function write(table: object, key: string, value: unknown): void {
  const parts = key.split(".");
  const last = parts.pop() ?? key;
  let inner = table as Table;
  for (const part of parts) {
    inner[part] ??= {};
    inner = inner[part] as Table;
  }
  if (value === undefined) delete inner[last];
  else inner[last] = value;
}

function input(table: object, key: string, convert: (text: string) => unknown, attributes: Attributes) {
  const oninput = () => write(table, key, control.value.trim() ? convert(control.value.trim()) : undefined);
  const control = h("input", {
    name: key,
    value: read(table, key),
    autocomplete: "off",
    spellcheck: "false",
    oninput,
    ...attributes,
  });
  return control;
}

export function textInput(table: object, key: string, attributes: Attributes = {}): HTMLInputElement {
  return input(table, key, String, attributes);
}

export function numberInput(table: object, key: string, attributes: Attributes = {}): HTMLInputElement {
  return input(table, key, numberOrText, attributes);
}

export function wholeInput(table: object, key: string, attributes: Attributes = {}): HTMLInputElement {
  return input(table, key, wholeOrText, attributes);
}

/** Numbers with commas or spaces between, and perhaps the brackets that they were copied with. */
export function numbersInput(table: object, key: string, attributes: Attributes = {}): HTMLInputElement {
  const value = (read(table, key) as unknown[] | undefined)?.join(", ");
  return input(
    table,
    key,
    (text) =>
      text
        .split(/[\s,[\]]+/)
        .filter(Boolean)
        .map(numberOrText),
    { value, ...attributes },
  );
}

/** Texts, one to a line, since they may hold spaces and commas. A list in brackets, as a spec has it, is read too. */
export function linesInput(table: object, key: string, attributes: Attributes = {}): HTMLTextAreaElement {
  const oninput = () => write(table, key, control.value.trim() ? textsIn(control.value) : undefined);
  const control = h("textarea", { name: key, rows: 3, class: "mono", spellcheck: "false", oninput, ...attributes });
  const given = read(table, key) as unknown[] | undefined;
  // Only brackets can show an empty list, or a text that lines would change.
  const isPlain = given?.length && JSON.stringify(textsIn(given.join("\n"))) === JSON.stringify(given);
  control.value = isPlain ? given.join("\n") : (JSON.stringify(given) ?? "");
  return control;
}

function textsIn(text: string): unknown[] {
  try {
    const list = JSON.parse(text.replace(/,\s*\]\s*$/, "]"));
    if (Array.isArray(list)) return list;
  } catch {
    // Then it is lines.
  }
  return text.split("\n").flatMap((line) => line.trim() || []);
}

/** The option "" stands for the default. */
export function choice(table: object, key: string, options: Record<string, string>): HTMLSelectElement {
  const oninput = () => write(table, key, control.value || undefined);
  const control = select({ name: key, oninput }, options, String(read(table, key) ?? ""));
  return control;
}

/** A field that offers some words, and takes any other. `none` says what it means to give none, if one may. */
export function wordChoice(
  table: object,
  key: string,
  label: string,
  none: string | null,
  words: string[],
  name = key,
) {
  const given = String(read(table, key) ?? "");
  const isOwn = given !== "" && !words.includes(given);
  const own = textInput(table, key, { name: null, "aria-label": `${label}, in your own word`, hidden: !isOwn });
  const oninput = () => {
    own.hidden = list.value !== OTHER;
    own.value = "";
    write(table, key, (own.hidden && list.value) || undefined);
  };
  const first = none !== null ? { "": none } : given === "" && { "": "Choose…" };
  const options = { ...first, ...Object.fromEntries(words.map((word) => [word, word])), [OTHER]: "Another…" };
  const list = select({ name, oninput }, options, isOwn ? OTHER : given);
  const element = field(label, list);
  list.after(own);
  return element;
}

/** A field for "#rrggbb", which is typed or picked. */
export function colourInput(table: object, key: string, label: string, attributes: Attributes = {}): HTMLElement {
  const withSign = (text: string) => text.replace(/^#?([0-9a-f]{6})$/i, "#$1").toLowerCase();
  const text = input(table, key, withSign, attributes);
  const oninput = () => {
    text.value = picker.value;
    write(table, key, picker.value);
  };
  const picker = h("input", { type: "color", "aria-label": `${label}: pick`, oninput });
  const follow = () => {
    picker.value = /^#[0-9a-f]{6}$/i.test(withSign(text.value)) ? withSign(text.value) : "#cccccc";
  };
  text.addEventListener("input", follow);
  follow();
  const element = field(label, text);
  const pair = h("span", { class: "colour-pair" }, picker);
  text.replaceWith(pair);
  pair.append(text);
  return element;
}

export function checkbox(table: object, key: string, label: string, byDefault: boolean, help?: Child): HTMLElement {
  const oninput = () => write(table, key, box.checked === byDefault ? undefined : box.checked);
  const box = h("input", { type: "checkbox", name: key, checked: read(table, key) ?? byDefault, oninput });
  return field(label, box, help);
}

/** Tell the form of a change that no control has announced. */
export function announce(element: HTMLElement): void {
  element.dispatchEvent(new Event("input", { bubbles: true }));
}

export interface Rows<Row> {
  /** What a row is, for the buttons. */
  noun: string;
  rows: Row[];
  blank(): Row;
  show(row: Row, index: number): Child;
}

/** A list that can be added to and taken from. `more` goes beside the button that adds a row. */
export function rowList<Row>({ noun, rows, blank, show }: Rows<Row>, more?: Child) {
  const list = h("div", { class: "stack" });
  const adder = h("button", { type: "button", class: "small", onclick: () => add(blank()) }, `Add ${noun}`);
  const element = h("div", { class: "stack" }, list, h("div", { class: "row" }, adder, more));

  function draw(): void {
    const remover = (index: number) =>
      h(
        "button",
        { type: "button", class: "quiet", "aria-label": `Remove ${noun} ${index + 1}`, onclick: () => remove(index) },
        "✕",
      );
    fill(
      list,
      rows.map((row, index) =>
        h("div", { class: "spec-row" }, h("div", { class: "fields" }, show(row, index)), remover(index)),
      ),
    );
  }

  /** At the end, or in place of the row at `index`. */
  function add(row: Row, index = rows.length): void {
    rows[index] = row;
    draw();
    list.children[index]?.querySelector("input")?.focus();
    announce(element);
  }

  function remove(index: number): void {
    rows.splice(index, 1);
    draw();
    adder.focus();
    announce(element);
  }

  draw();
  return { element, add };
}

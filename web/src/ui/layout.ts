/** The parts that pages are made of. */

import { type Child, h } from "../dom";

export function pageHead(title: Child, lead?: Child, ...actions: Child[]): HTMLElement {
  return h(
    "header",
    { class: "page-head" },
    h("div", {}, h("h1", {}, title), lead && h("p", { class: "muted" }, lead)),
    h("div", { class: "row" }, actions),
  );
}

export function card(title: string, ...children: Child[]): HTMLElement {
  return h("section", { class: "card stack", "aria-label": title }, h("h2", {}, title), children);
}

/** Names with their values. A row whose value is false, null or undefined is left out. */
export function facts(rows: Record<string, Child>): HTMLElement {
  const present = Object.entries(rows).filter(([, value]) => value !== false && value != null);
  return h(
    "dl",
    { class: "facts" },
    present.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
}

export interface Column<Item> {
  title: string;
  cell(item: Item): Child;
  /** Set to the right, as numbers and buttons are. */
  end?: boolean;
  /** Left out in a narrow window. */
  minor?: boolean;
}

export function table<Item>(items: Item[], columns: Column<Item>[]): HTMLElement {
  const classOf = ({ end, minor }: Column<Item>) => [end && "end", minor && "minor"].filter(Boolean).join(" ");
  const titles = columns.map((column) => h("th", { scope: "col", class: classOf(column) }, column.title));
  const row = (item: Item) =>
    h(
      "tr",
      {},
      columns.map((column) => h("td", { class: classOf(column) }, column.cell(item))),
    );
  return h(
    "div",
    { class: "table" },
    h("table", {}, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, items.map(row))),
  );
}

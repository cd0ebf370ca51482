/** What there is to know of the chosen node, and what can be done with it. */

import { type Child, h } from "../dom";
import { facts } from "../ui/layout";
import type { Item } from "./item";
import { centre, type Triple } from "./nodes";

export interface Actions {
  choose(item: Item): void;
  frame(): void;
  attach(): void;
  close(): void;
}

export function details(item: Item, actions: Actions, offer?: Child): HTMLElement {
  const { name, rule, size, id, attributes } = item.node;
  // What was set nearest comes first: a room's type matters more than its tile's borders.
  const setAt = (key: string) => item.path.findLastIndex((step) => step.sets(key));
  const keys = Object.keys(attributes).sort((a, b) => setAt(b) - setAt(a));
  const table = (title: string, wanted: string[]) =>
    wanted.length > 0 && [
      h("h3", {}, title),
      facts(Object.fromEntries(wanted.map((key) => [key, shown(attributes[key])]))),
    ];
  return h(
    "section",
    { class: "tree-details", "aria-label": "Chosen node", tabindex: 0 },
    h(
      "header",
      {},
      h("h2", { title: name }, name),
      h(
        "div",
        {},
        h("button", { type: "button", class: "small", onclick: actions.frame }, "Zoom to"),
        h("button", { type: "button", class: "small", onclick: actions.attach }, "Attach…"),
        h(
          "button",
          { type: "button", class: "small quiet", "aria-label": "Choose nothing", onclick: actions.close },
          "✕",
        ),
      ),
    ),
    breadcrumbs(item, actions.choose),
    offer,
    facts({
      Rule: rule === null ? h("span", { class: "muted" }, "none") : h("code", {}, rule),
      Size: `${metres(size).join(" × ")} m`,
      Centre: metres(centre(item.node)).join(", "),
      Id: h("code", { class: "tree-id" }, id),
    }),
    table(
      "Attributes set here",
      keys.filter((key) => item.sets(key)),
    ),
    table(
      "Inherited",
      keys.filter((key) => !item.sets(key)),
    ),
  );
}

function breadcrumbs(item: Item, choose: Actions["choose"]): HTMLElement {
  const { path } = item;
  const building = path.find(({ node }) => node.role === "building");
  const crumb = (step: Item) =>
    step === item
      ? h("span", { "aria-current": "true" }, step.node.name)
      : h(
          "button",
          { type: "button", class: step === building && "building", onclick: () => choose(step) },
          step.node.name,
        );
  return h(
    "nav",
    { "aria-label": "Ontology" },
    h(
      "ol",
      {},
      path.map((step) => h("li", {}, crumb(step))),
    ),
  );
}

function metres(values: Triple): number[] {
  return values.map((value) => Number(value.toFixed(3)) + 0);
}

/** Text as it is, and anything else as JSON, without the last digits' noise. */
function shown(value: unknown): string {
  if (typeof value === "string" && value !== "") return value;
  const rounded = (_: string, part: unknown) =>
    typeof part === "number" && !Number.isInteger(part) ? Number(part.toPrecision(12)) : part;
  return JSON.stringify(value, rounded);
}

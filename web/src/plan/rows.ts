/** The fields of each figure on the plan. */

import { type Child, h } from "../dom";
import { numberInput, textInput } from "../draft/controls";
import { zoneFields } from "../draft/zoning";
import { swatch } from "../edits/list";
import { field, group } from "../ui/fields";
import { colourOf, type Figure, isZone, type OwnStreet } from "./figures";
import type { Pen } from "./pen";

function streetFields(street: OwnStreet, key: string): Child {
  return [
    field("Street name", textInput(street, "name", { name: `${key}.name`, placeholder: "None" })),
    field("Street width, m", numberInput(street, "width", { name: `${key}.width`, placeholder: 11 })),
  ];
}

export function figureRow(figure: Figure, pen: Pen, onChoose: () => void, onRemove: () => void): HTMLElement {
  const index = (isZone(figure) ? pen.figures.zones : (pen.figures.streets as Figure[])).indexOf(figure);
  const [title, key] = isZone(figure) ? ["Zone", `zoning.zones.${index}`] : ["Street", `town.streets.${index}`];
  const fields = h(
    "div",
    { class: "fields" },
    isZone(figure) ? zoneFields(figure.set, `${key}.set`) : streetFields(figure, key),
  );
  const named = group(`${title} ${index + 1}`, key, fields);
  const mark = swatch(colourOf(figure));
  named.querySelector("legend")?.append(mark);
  const label = `Remove ${title.toLowerCase()} ${index + 1}`;
  const oninput = () => {
    mark.style.background = colourOf(figure);
  };
  return h(
    "div",
    { class: "spec-row", onfocusin: onChoose, oninput },
    named,
    h("button", { type: "button", class: "quiet", "aria-label": label, onclick: onRemove }, "✕"),
  );
}

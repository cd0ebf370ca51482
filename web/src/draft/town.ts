/** The fields for an invented town. Its own streets are drawn on the plan. */

import { type Child, h } from "../dom";
import { field, group } from "../ui/fields";
import { wholeOrText } from "../ui/typed";
import { checkbox, choice, numberInput, textInput } from "./controls";
import type { Draft } from "./draft";
import { heightPicture } from "./file-fields";
import { GOALS } from "./suggestions";

export interface Town {
  size: (number | string)[];
  pattern?: string;
}

const PATTERNS = { organic: "Organic", radial: "Radial", grid: "Grid", suburban: "Suburban" };
const COASTS = {
  "": "None",
  south: "To the south",
  north: "To the north",
  east: "To the east",
  west: "To the west",
};

export function usualTown(): Town {
  return { size: [480, 480] };
}

export function townFields({ spec }: Draft): Child {
  const town = spec.town ?? usualTown();
  spec.town = town;
  const side = (label: string, axis: number) => {
    const oninput = () => town.size.splice(axis, 1, wholeOrText(input.value));
    const input = h("input", {
      "aria-label": label,
      name: `town.size.${axis}`,
      value: town.size[axis],
      autocomplete: "off",
      oninput,
    });
    return input;
  };
  const sides = h("div", { class: "sides two" }, side("Size to the east", 0), side("Size to the north", 1));
  return [
    group("Size", "town.size", sides, "Metres to the east and to the north, each from 240 to 36,000"),
    h(
      "div",
      { class: "fields" },
      field("Pattern", choice(spec, "town.pattern", PATTERNS)),
      field("Coast", choice(spec, "town.coast", COASTS)),
    ),
    checkbox(spec, "town.river", "A river, with bridges", false),
    h(
      "div",
      { class: "fields" },
      field(
        "Relief",
        numberInput(spec, "terrain.relief", { placeholder: "Flat" }),
        "Metres from lowest to highest; 30 with a picture",
      ),
      field("Goal", textInput(spec, "town.goal", { placeholder: "Lot", list: GOALS }), "Asked of every lot"),
    ),
    heightPicture(spec),
  ];
}

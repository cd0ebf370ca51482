/** The fields for what is to be generated: an invented town, a grid, an object, footprints or a town from OpenStreetMap. */

import { type Child, fill, h } from "../dom";
import { field, group } from "../ui/fields";
import { boxInputs, usualBox } from "./box";
import { checkbox, choice, numberInput, numbersInput, textInput, wholeInput } from "./controls";
import { type Draft, KINDS, type Kind, type Spec } from "./draft";
import { footprintFile, osmFile, terrainFiles } from "./file-fields";
import { GOALS } from "./suggestions";
import { townFields } from "./town";
import { filterFields } from "./where";

const ABOUT = {
  town: "An invented town, with winding streets, squares and parks, on hills, a river or a coast",
  grid: "A city of square tiles",
  object: "One goal, in a box",
  footprints: "Buildings on outlines from a file",
  osm: "A real town, with its streets",
};
const UNITS = { "": "The file's", m: "Metres", ft: "Feet" };

function gridFields({ spec }: Draft): Child {
  return [
    h(
      "div",
      { class: "fields" },
      field("Width", wholeInput(spec, "grid.width"), "Tiles to the east"),
      field("Length", wholeInput(spec, "grid.length"), "Tiles to the north"),
      field("Tile size", numberInput(spec, "grid.tile_size", { placeholder: 60 }), "Metres"),
    ),
    h(
      "div",
      { class: "fields" },
      field("Goal", textInput(spec, "grid.goal", { placeholder: "Tile", list: GOALS }), "Asked of every tile"),
      field("Share of big buildings", numberInput(spec, "grid.big_share", { placeholder: 0.5 }), "From 0 to 1"),
    ),
  ];
}

function objectFields({ spec }: Draft): Child {
  spec.object ??= usualBox("Chair");
  const { goal, sides } = boxInputs(spec.object, { list: GOALS });
  for (const [axis, side] of sides.entries()) side.ariaLabel = `Size ${"xyz"[axis]}`;
  return [
    h(
      "div",
      { class: "fields" },
      field("Goal", goal, "Any public goal, such as Chair or House"),
      field("Variants", wholeInput(spec, "object.count", { placeholder: 1 })),
    ),
    group(
      "Size",
      "object.size",
      h("div", { class: "sides" }, sides),
      "Width, height and depth in metres. One may be 0.",
    ),
    checkbox(
      spec,
      "object.center_on_pivot",
      "Centre on pivot",
      true,
      "Otherwise the pivot is the box's lowest corner.",
    ),
  ];
}

function boundingBox(spec: Spec, kind: Kind): Child {
  const control = numbersInput(spec, `${kind}.bbox`, { placeholder: "All of the file" });
  return field("Bounding box", control, "West, south, east and north in degrees, such as 7.41, 43.72, 7.44, 43.75");
}

function osmFields({ spec }: Draft): Child {
  const goal = textInput(spec, "osm.goal", { placeholder: "Footprint", list: GOALS });
  return [
    osmFile(spec),
    terrainFiles(spec),
    boundingBox(spec, "osm"),
    field("Goal", goal, "Asked of every building"),
    checkbox(spec, "osm.fill", "Fill empty blocks", false, "Invents lots and buildings where none are mapped."),
  ];
}

function footprintFields({ spec, where }: Draft): Child {
  const optional = (label: string, key: string, placeholder: string) =>
    field(label, textInput(spec, `footprints.${key}`, { placeholder }));
  return [
    footprintFile(spec),
    terrainFiles(spec),
    boundingBox(spec, "footprints"),
    h(
      "div",
      { class: "fields" },
      field("Goal", textInput(spec, "footprints.goal", { placeholder: "Footprint", list: GOALS })),
      optional("Id column", "id", "The feature's id"),
      optional("Layer", "layer", "The only one"),
    ),
    h(
      "div",
      { class: "fields" },
      optional("Height column", "height", "Found by its name"),
      field("Height unit", choice(spec, "footprints.height_unit", UNITS)),
      optional("Coordinate system", "crs", "The file's"),
    ),
    h(
      "div",
      { class: "fields" },
      optional("Elevation column", "elevation", "None; or z"),
      field("Elevation unit", choice(spec, "footprints.elevation_unit", UNITS)),
      optional("Encoding", "encoding", "The file's, or UTF-8"),
    ),
    filterFields(where),
  ];
}

const FIELDS = {
  town: townFields,
  grid: gridFields,
  object: objectFields,
  footprints: footprintFields,
  osm: osmFields,
};

export function subjectFields(draft: Draft): Child {
  const fields = h("div", { class: "stack" }, FIELDS[draft.kind](draft));
  const option = (kind: Kind) => {
    const oninput = () => {
      draft.kind = kind;
      fill(fields, FIELDS[kind](draft));
    };
    const radio = h("input", {
      type: "radio",
      name: "kind",
      "aria-label": KINDS[kind],
      checked: kind === draft.kind,
      oninput,
    });
    return h("label", {}, radio, h("strong", {}, KINDS[kind]), h("span", { class: "help" }, ABOUT[kind]));
  };
  return [
    h("div", { class: "kinds", role: "radiogroup", "aria-label": "Kind" }, (Object.keys(KINDS) as Kind[]).map(option)),
    fields,
  ];
}

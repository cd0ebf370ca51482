/** The fields for what is to be generated: a grid, an object or footprints. */

import { type Child, fill, h } from "../dom";
import { field, group } from "../ui/fields";
import { explain, notice } from "../ui/states";
import { upload } from "../uploads";
import { announce, checkbox, numberInput, numberOrText, read, textInput, write } from "./controls";
import { type Draft, KINDS, type Kind, type Spec, saveDraft } from "./draft";
import { GOALS } from "./suggestions";

const ABOUT = {
  grid: "A city of square tiles",
  object: "One goal, in a box",
  footprints: "Buildings on outlines from a file",
};

function gridFields(spec: Spec): Child {
  return [
    h(
      "div",
      { class: "fields" },
      field("Width", numberInput(spec, "grid.width"), "Tiles to the east"),
      field("Length", numberInput(spec, "grid.length"), "Tiles to the north"),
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

function objectFields(spec: Spec): Child {
  const oninput = () =>
    write(
      spec,
      "object.size",
      sides.map((side) => numberOrText(side.value)),
    );
  const sides = ["Size x", "Size y", "Size z"].map((name, axis) =>
    h("input", {
      name: `object.size.${axis}`,
      "aria-label": name,
      value: read(spec, `object.size.${axis}`),
      autocomplete: "off",
      oninput,
    }),
  );
  return [
    h(
      "div",
      { class: "fields" },
      field("Goal", textInput(spec, "object.goal", { list: GOALS }), "Any public goal, such as Chair or House"),
      field("Variants", numberInput(spec, "object.count", { placeholder: 1 })),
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

function footprintFile(spec: Spec): Child {
  const status = h("div", { role: "status", class: "small" });
  const chooser = h("input", {
    type: "file",
    name: "footprints.path",
    accept: ".geojson,.json,.gpkg,.fgb,.zip",
    onchange: send,
  });
  const showChosen = () => fill(status, spec.footprints?.path && ["Uploaded: ", h("strong", {}, spec.footprints.path)]);
  let sending = new AbortController();

  async function send(): Promise<void> {
    const file = chooser.files?.[0];
    if (!file) return;
    sending.abort();
    sending = new AbortController();
    const { signal } = sending;
    // The earlier file goes now, so that no job is made from it while this one is on its way.
    delete spec.files?.[spec.footprints?.path ?? ""];
    write(spec, "footprints.path", undefined);
    announce(chooser);
    fill(status, h("span", { class: "row" }, h("span", { class: "spinner" }), `Uploading ${file.name}…`));
    try {
      const hash = await upload(file, signal);
      spec.files = { ...spec.files, [file.name]: hash };
      write(spec, "footprints.path", file.name);
      saveDraft();
      showChosen();
      announce(chooser);
    } catch (error) {
      if (signal.aborted) return;
      chooser.value = "";
      fill(status, notice("bad", explain(error)));
    }
  }

  showChosen();
  return [field("File", chooser, "GeoJSON, a GeoPackage, FlatGeobuf or a zipped Shapefile"), status];
}

function footprintFields(spec: Spec): Child {
  const optional = (label: string, key: string, placeholder: string) =>
    field(label, textInput(spec, `footprints.${key}`, { placeholder }));
  return [
    footprintFile(spec),
    h(
      "div",
      { class: "fields" },
      field("Goal", textInput(spec, "footprints.goal", { placeholder: "Footprint", list: GOALS })),
      optional("Height column", "height", "Found by its name"),
      optional("Id column", "id", "The feature's id"),
    ),
    h(
      "div",
      { class: "fields" },
      optional("Coordinate system", "crs", "The file's"),
      optional("Layer", "layer", "The only one"),
      optional("Elevation column", "elevation", "None"),
    ),
  ];
}

const FIELDS = { grid: gridFields, object: objectFields, footprints: footprintFields };

export function subjectFields(draft: Draft): Child {
  const fields = h("div", { class: "stack" }, FIELDS[draft.kind](draft.spec));
  const choice = (kind: Kind) => {
    const oninput = () => {
      draft.kind = kind;
      fill(fields, FIELDS[kind](draft.spec));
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
    h("div", { class: "kinds", role: "radiogroup", "aria-label": "Kind" }, (Object.keys(KINDS) as Kind[]).map(choice)),
    fields,
  ];
}

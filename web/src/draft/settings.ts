/** The fields for a spec's settings and attachments. */

import { type Child, fill, h } from "../dom";
import { type Selectors, selectionInWords } from "../edits/edit";
import { field, select } from "../ui/fields";
import {
  checkbox,
  linesInput,
  numberInput,
  numbersInput,
  read,
  rowList,
  textInput,
  wholeInput,
  write,
} from "./controls";
import type { Draft, Spec } from "./draft";
import { GOALS } from "./suggestions";

/** It starts open if anything in it is set, and names that when it is closed. */
function folded(spec: Spec, fields: HTMLElement): HTMLElement {
  const given = () =>
    [...fields.querySelectorAll<HTMLInputElement>("input, textarea")].filter(
      ({ name }) => read(spec, name) !== undefined,
    );
  const names = h("strong");
  const oninput = () => {
    const labels = given().map((control) => control.closest(".field")?.querySelector("label")?.textContent);
    fill(names, labels.length > 0 && `: ${labels.join(", ")}`);
  };
  oninput();
  return h("details", { open: given().length > 0, oninput }, h("summary", {}, "More settings", names), fields);
}

export function settingFields({ spec }: Draft): Child {
  const profiles = { web: "Web: smaller, and pickable", portable: "Portable: for any glTF importer" };
  const oninput = () => write(spec, "output.profile", profile.value);
  const profile = select(
    { name: "output.profile", oninput },
    profiles,
    String(read(spec, "output.profile") ?? "portable"),
  );
  const more = h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "fields" },
      field(
        "Most energy",
        wholeInput(spec, "max_energy", { placeholder: "No limit" }),
        "The job fails before it spends more",
      ),
      field("Region size", numberInput(spec, "output.region_size", { placeholder: 240 }), "A shard's side, in metres"),
      field(
        "Interiors only within",
        numbersInput(spec, "interiors.area", { placeholder: "Everywhere" }),
        "x min, z min, x max, z max",
      ),
    ),
    field(
      "Interiors only for",
      linesInput(spec, "interiors.buildings", { placeholder: "Every building" }),
      "Buildings' node ids or source ids, one to a line. With an area too, a building in either is furnished.",
    ),
    h(
      "div",
      { class: "row spaced" },
      checkbox(spec, "output.lods", "Levels of detail", true),
      checkbox(spec, "output.lights", "Lights", false),
      checkbox(spec, "output.colliders", "Colliders", false),
      checkbox(spec, "output.occluders", "Occluders", false),
    ),
  );
  return [
    h(
      "div",
      { class: "fields" },
      field("Seed", wholeInput(spec, "seed", { placeholder: 0 }), "Another seed gives another city"),
      field("Profile", profile),
    ),
    checkbox(
      spec,
      "interiors.enabled",
      "Interiors",
      false,
      "Furnished rooms and stairs to walk through. They cost much more energy.",
    ),
    folded(spec, more),
  ];
}

export function attachmentFields({ attach }: Draft): Child {
  const show = (row: Draft["attach"][number], index: number) => {
    const named = (key: string) => ({ name: `attach.${index}.${key}` });
    const data = h("input", {
      ...named("data"),
      class: "mono",
      value: row.data,
      placeholder: '{"prefab": "Lamp"}',
      oninput: () => write(row, "data", data.value),
    });
    return [
      field("At every node named", textInput(row.entry, "node", { ...named("node"), list: GOALS })),
      field("Or at the id", textInput(row.entry, "id", named("id"))),
      field("Name", textInput(row.entry, "name", { ...named("name"), placeholder: "As the node" })),
      field("Share", numberInput(row.entry, "share", { ...named("share"), placeholder: 1 })),
      field("Offset", numbersInput(row.entry, "offset", { ...named("offset"), placeholder: "0, 0, 0" })),
      field("Data", data),
      ("where" in row.entry || "area" in row.entry) &&
        h("p", { class: "help" }, selectionInWords(row.entry as Selectors)),
    ];
  };
  return [
    h(
      "p",
      { class: "help" },
      "Empty glTF nodes with your data, for an engine's spawners and scripts. The viewer's tree can add them too.",
    ),
    rowList({ noun: "attachment", rows: attach, blank: () => ({ entry: {}, data: "" }), show }).element,
  ];
}

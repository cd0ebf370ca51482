/** The fields that upload a spec's footprints, its OpenStreetMap extract, its terrain and its zoning. */

import { type Child, fill, h } from "../dom";
import { field } from "../ui/fields";
import { explain, notice } from "../ui/states";
import { announce } from "./controls";
import type { Spec } from "./draft";
import { belongsTo } from "./side-files";
import {
  addTerrain,
  type FileTable,
  type OnUpload,
  pathsOf,
  removeFile,
  removeTerrain,
  replaceFile,
  sendingOf,
  setTerrain,
} from "./source-files";

const MOST_NAMED = 5;

interface FileField {
  label: string;
  help: string;
  multiple: boolean;
  send(chosen: File[]): void;
  /** What has arrived. `changed` is for its buttons. */
  show(changed: () => void): Child;
}

function fileField(spec: Spec, table: FileTable, { label, help, multiple, send, show }: FileField): Child {
  const status = h("div", { role: "status", class: "small uploaded" });
  const chooser = h("input", { type: "file", name: `${table}.path`, multiple, onchange });

  function onchange(): void {
    if (!chooser.files?.length) return;
    send(Array.from(chooser.files));
    // A browser reports no change if the same file is chosen again, although it may have been edited.
    chooser.value = "";
    changed();
  }

  function changed(): void {
    announce(chooser);
    // The button that was pressed is about to go.
    if (status.contains(document.activeElement)) chooser.focus();
    report();
  }

  function report(): void {
    const { names, ended, failure } = sendingOf(spec, table);
    const isBusy = names.length > 0;
    const progress = h("span", { class: "row" }, h("span", { class: "spinner" }), `Uploading ${names.join(", ")}…`);
    fill(status, show(changed), isBusy && progress, failure ? notice("bad", explain(failure)) : null);
    if (isBusy) void ended.then(report);
  }

  report();
  return [field(label, chooser, help), status];
}

function uploaded(spec: Spec, table: FileTable): Child {
  const [path] = pathsOf(spec, table);
  if (!path) return null;
  const sides = Object.keys(spec.files ?? {}).filter((name) => name !== path && belongsTo(path, name));
  const more = sides.length > MOST_NAMED ? `${sides.length} more files` : sides.join(", ");
  return ["Uploaded: ", h("strong", {}, path), more && `, with ${more}`, ". If you edit it, choose it again."];
}

export function footprintFile(spec: Spec): Child {
  return fileField(spec, "footprints", {
    label: "File",
    help:
      "GeoJSON, Shapefile, GeoPackage, GeoParquet, KML, GML, CSV, DXF and more, zipped or not. " +
      "Choose a file together with its side files, and zip a geodatabase.",
    multiple: true,
    send: (chosen) => replaceFile(spec, "footprints", chosen),
    show: () => uploaded(spec, "footprints"),
  });
}

export function osmFile(spec: Spec): Child {
  return fileField(spec, "osm", {
    label: "File",
    help: "An extract, as .osm.pbf, .osm, .osm.gz or .osm.bz2.",
    multiple: false,
    send: (chosen) => replaceFile(spec, "osm", chosen),
    show: () => uploaded(spec, "osm"),
  });
}

/** What has arrived, with a button that takes it away. */
function removable(spec: Spec, table: FileTable, onRemove: () => void): Child {
  const onclick = () => {
    removeFile(spec, table);
    onRemove();
  };
  const button = h(
    "button",
    { type: "button", class: "link", "aria-label": `Remove the ${table} file`, onclick },
    "Remove",
  );
  return pathsOf(spec, table).length > 0 && [uploaded(spec, table), " ", button];
}

export function zoningFile(spec: Spec, onUpload: OnUpload): Child {
  return fileField(spec, "zoning", {
    label: "Zoning file",
    help: "A picture that is laid over the city, north up, or GeoJSON polygons. What you draw lies on top of it.",
    multiple: false,
    send: (chosen) => replaceFile(spec, "zoning", chosen, onUpload),
    show: (changed) => removable(spec, "zoning", changed),
  });
}

export function heightPicture(spec: Spec): Child {
  if (pathsOf(spec, "terrain").length > 1) return terrainFiles(spec);
  return fileField(spec, "terrain", {
    label: "Terrain",
    help: "A grey picture, north up, where white is highest. Without one, the relief makes hills.",
    multiple: false,
    send: (chosen) => replaceFile(spec, "terrain", chosen),
    show: (changed) => removable(spec, "terrain", changed),
  });
}

export function terrainFiles(spec: Spec): Child {
  const row = (path: string, index: number, changed: () => void) => {
    const button = (text: string, label: string, change: () => void) => {
      const onclick = () => {
        change();
        changed();
      };
      return h("button", { type: "button", class: "link", "aria-label": label, onclick }, text);
    };
    const putFirst = () => setTerrain(spec, [path, ...pathsOf(spec, "terrain").filter((other) => other !== path)]);
    return h(
      "div",
      { class: "row" },
      h("strong", {}, path),
      index > 0 && button("Put first", `Put first: ${path}`, putFirst),
      button("Remove", `Remove ${path}`, () => removeTerrain(spec, path)),
    );
  };
  return fileField(spec, "terrain", {
    label: "Terrain",
    help:
      "Heights as .hgt, zipped or not, or as GeoTIFF. Without them the ground is flat. " +
      "Where files overlap, the first counts. If you edit one, choose it again.",
    multiple: true,
    send: (chosen) => addTerrain(spec, chosen),
    show: (changed) => pathsOf(spec, "terrain").map((path, index) => row(path, index, changed)),
  });
}

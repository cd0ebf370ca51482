/** A spec that is being written. It keeps the keys that the form has no field for. */

import { sha256 } from "@noble/hashes/sha2.js";
import { fieldError, hex } from "../api";
import type { Edit } from "../edits/edit";
import type { Timing } from "../schedules/timing";
import { paramText, paramValue } from "../ui/typed";
import { type Box, usualBox } from "./box";
import { FILE_TABLES, type FileTable, filesWithout, isUploading } from "./source-files";
import { type Town, usualTown } from "./town";
import { type Filter, filtersOf, whereOf } from "./where";
import { type Colors, type ColourRow, colorsOf, colourRows, isPicture } from "./zoning";

export const KINDS = { town: "Town", grid: "Grid", object: "Object", footprints: "Footprints", osm: "OpenStreetMap" };
export type Kind = keyof typeof KINDS;

export interface Spec {
  grammars?: (string | { name: string; source: string; files?: Record<string, string> })[];
  files?: Record<string, string>;
  restrict?: string[];
  params?: Record<string, unknown>;
  attach?: object[];
  edit?: Edit[];
  town?: Town;
  object?: Box;
  footprints?: { path?: string; where?: Record<string, unknown> };
  osm?: { path?: string };
  terrain?: { path?: string | string[]; relief?: unknown };
  zoning?: { path?: string; colors?: Colors };
  [key: string]: unknown;
}

export interface Draft {
  kind: Kind;
  /** With a table for each kind, so that trying another kind loses nothing. */
  spec: Spec;
  /** Rows hold what was typed, which may not be valid yet. */
  params: { name: string; text: string }[];
  attach: { entry: object; data: string }[];
  where: Filter[];
  colours?: ColourRow[];
  /** The job that it started from, or last became. */
  job?: string;
  /** The request that was last sent with no answer, and its idempotency key. */
  sent?: { request: string; key: string };
  /** Its fingerprint when it began or was last sent. While that holds, logging out loses nothing. */
  settled?: string;
  /** In the changes to a schedule: the rest of it, and the version that they began from. */
  timing?: Timing;
  version?: number;
}

const STARTS = {
  town: usualTown(),
  grid: { width: 4, length: 3 },
  object: usualBox("Chair"),
};

export function draftOf(given: Spec = { output: { profile: "web" } }, job?: string): Draft {
  const { params = {}, attach = [], ...rest } = given;
  const { where, ...footprints } = given.footprints ?? {};
  const { colors, ...zoning } = given.zoning ?? {};
  return settle({
    kind: (Object.keys(KINDS) as Kind[]).find((kind) => given[kind]) ?? "grid",
    spec: { grammars: [], ...structuredClone(STARTS), ...rest, footprints, zoning },
    params: Object.entries(params).map(([name, value]) => ({ name, text: paramText(value) })),
    attach: attach.map(attachmentRow),
    where: filtersOf(where),
    colours: colourRows(colors),
    job,
  });
}

export function fingerprint({ kind, spec, params, attach, where, colours, timing }: Draft): string {
  return hex(sha256(new TextEncoder().encode(JSON.stringify([kind, spec, params, attach, where, colours, timing]))));
}

export function settle(draft: Draft): Draft {
  return { ...draft, settled: fingerprint(draft) };
}

export function attachmentRow({ data, ...entry }: { data?: unknown }): Draft["attach"][number] {
  return { entry, data: data === undefined ? "" : JSON.stringify(data) };
}

/** The tables with files that are sent with a kind. */
export function fileTablesOf(kind: Kind): FileTable[] {
  if (kind === "footprints" || kind === "osm") return [kind, "terrain", "zoning"];
  return kind === "town" ? ["terrain", "zoning"] : kind === "grid" ? ["zoning"] : [];
}

/** The spec to send. The service judges it, but for what JSON cannot carry, which is thrown in the same form. */
export function specOf({ kind, spec, params, attach, where, colours = [] }: Draft): Spec {
  const { town, grid, object, footprints, osm, terrain, zoning, ...rest } = structuredClone(spec);
  const made: Spec = { [kind]: { town, grid, object, footprints, osm }[kind], ...rest };

  const used = fileTablesOf(kind);
  for (const table of used) {
    if (isUploading(spec, table)) throw fieldError(`${table}.path`, "the file is still on its way");
    if (table === kind && !spec[table]?.path) throw fieldError(`${table}.path`, "choose a file");
  }
  if (kind !== "town") delete terrain?.relief;
  if (used.includes("terrain")) made.terrain = terrain;
  if (used.includes("zoning"))
    made.zoning = isPicture(zoning?.path, colours) ? { ...zoning, colors: colorsOf(colours) } : zoning;
  if (kind === "footprints") made.footprints = { ...footprints, where: whereOf(where) };
  const unused = FILE_TABLES.filter((table) => !used.includes(table));
  made.files = filesWithout(spec, unused);
  for (const [index, entry] of (made.grammars ?? []).entries()) {
    if (typeof entry === "string" && !entry.includes("/"))
      throw fieldError(`grammars.${index}`, "must be owner/name, or owner/name@3 for one version");
  }
  const named = params.filter(({ name }) => name !== "");
  for (const [index, { name }] of named.entries()) {
    if (named.findIndex((row) => row.name === name) < index)
      throw fieldError(`params.${name}`, "this param is given twice");
  }
  made.params = Object.fromEntries(named.map(({ name, text }) => [name, paramValue(text)]));
  made.attach = attach.map(({ entry, data }, index) => {
    try {
      return data.trim() ? { ...entry, data: JSON.parse(data) } : entry;
    } catch {
      throw fieldError(`attach.${index}.data`, 'must be JSON, such as {"prefab": "Lamp"}');
    }
  });
  for (const key of ["grammars", "files", "params", "attach", "edit", "terrain", "zoning", "interiors", "output"]) {
    if (!Object.keys(made[key] ?? {}).length) delete made[key];
  }
  return made;
}

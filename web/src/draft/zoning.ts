/** The fields for a zoning's file and its colours, and for what a zone or a colour sets. */

import { fieldError } from "../api";
import { type Child, fill, h } from "../dom";
import { DISTRICTS } from "../plan/figures";
import { colourDistance, keepPicture } from "../plan/picture";
import { field } from "../ui/fields";
import { paramText } from "../ui/typed";
import { colourInput, numberInput, rowList, wordChoice } from "./controls";
import type { Draft } from "./draft";
import { zoningFile } from "./file-fields";
import { uploadEvents } from "./source-files";

type Attributes = Record<string, unknown>;
export type Colors = Record<string, string | Attributes>;

export interface ColourRow {
  colour?: string;
  set: Attributes;
}

const STYLES = ["mixed", "haussmann", "terrace", "timber", "mediterranean", "glass"];
/** How far apart in RGB two colours may be, and be taken for one. */
const SAME_COLOUR = 24;
const PICTURE = /\.(png|jpe?g|webp|gif|bmp|tiff?|tga|dds)$/i;

export function colourRows(colors: Colors = {}): ColourRow[] {
  return Object.entries(colors).map(([colour, set]) => ({
    colour,
    set: typeof set === "string" ? { district: set } : set,
  }));
}

export function colorsOf(rows: ColourRow[]): Colors {
  const entry = ({ colour, set }: ColourRow, index: number) => {
    if (!colour) throw fieldError("zoning.colors.", "give the colour");
    if (rows.findIndex((row) => row.colour === colour) < index)
      throw fieldError(`zoning.colors.${colour}`, "this colour is given twice");
    return [colour, String(Object.keys(set)) === "district" ? set.district : set];
  };
  return Object.fromEntries(rows.map(entry));
}

/** `key` is that of the table in the spec. */
export function zoneFields(set: Attributes, key: string): Child {
  const others = Object.entries(set).filter(([name]) => !["district", "style", "height"].includes(name));
  return [
    wordChoice(set, "district", "District", "As it is", [...DISTRICTS.keys()], `${key}.district`),
    wordChoice(set, "style", "Style", "As it is", STYLES, `${key}.style`),
    field("Height, m", numberInput(set, "height", { name: `${key}.height`, placeholder: "As it is" })),
    others.length > 0 &&
      h("p", { class: "help" }, `Also ${others.map(([name, value]) => `${name} = ${paramText(value)}`).join(", ")}`),
  ];
}

/** A file that came with colours is a picture, whatever its name. */
export function isPicture(path: string | undefined, rows: ColourRow[]): boolean {
  return path !== undefined && (PICTURE.test(path) || rows.length > 0);
}

/** Keeps the rows that set something, and adds one for each other main colour of a new picture. */
async function offerColours(rows: ColourRow[], file: File, hash: string): Promise<void> {
  const colours = await keepPicture(file, hash);
  const given = rows.filter(({ set }) => PICTURE.test(file.name) && Object.keys(set).length > 0);
  const isListed = (found: string) => given.some(({ colour = "" }) => colourDistance(colour, found) < SAME_COLOUR);
  rows.splice(
    0,
    rows.length,
    ...given,
    ...colours.filter((colour) => !isListed(colour)).map((colour) => ({ colour, set: {} })),
  );
}

export function zoningFileFields(draft: Draft, signal: AbortSignal): Child {
  draft.colours ??= [];
  const { spec, colours: rows } = draft;
  const show = (row: ColourRow) => {
    const key = () => `zoning.colors.${row.colour ?? ""}`;
    const colour = colourInput(row, "colour", "Colour", { name: key(), placeholder: "#rrggbb" });
    colour.addEventListener("input", () => colour.querySelector("[name]")?.setAttribute("name", key()));
    return [colour, zoneFields(row.set, key())];
  };
  const about = h("span", { class: "help" }, "A colour that is not listed counts as the nearest one that is.");
  const colours = h("div");
  const draw = () => {
    const blank = () => ({ set: {} });
    fill(colours, isPicture(spec.zoning?.path, rows) && rowList({ noun: "colour", rows, blank, show }, about).element);
  };
  uploadEvents.addEventListener("end", draw, { signal });
  draw();
  const file = zoningFile(spec, (chosen, hash) => offerColours(rows, chosen, hash));
  return [h("div", { class: "stack", oninput: draw }, file), colours];
}

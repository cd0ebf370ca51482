/** Whom a result must credit. Its tileset says that, and is small where its manifest may be huge. */

import { type Child, h } from "../dom";

/** What cityloom adds to a tileset's `asset`. */
export interface TilesetExtras {
  copyright?: string;
  /** Whether the result has ground of its own, which need not be flat. */
  ground?: boolean;
}

const OPENSTREETMAP = "https://www.openstreetmap.org/copyright";

export function creditText(credit: string): Child {
  const link = (text: string) => h("a", { href: OPENSTREETMAP, target: "_blank", rel: "noopener noreferrer" }, text);
  return credit.split(/(OpenStreetMap)/).map((text, index) => (index % 2 ? link(text) : text));
}

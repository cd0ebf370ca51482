// A grammar's full name is "owner/name". Its page and its route have that at their ends.

import { h } from "../dom";
import { me } from "../session";
import type { GrammarEntry } from "../wire";

export function pageOf(name: string): string {
  return `/grammars/${name.split("/").map(encodeURIComponent).join("/")}`;
}

export function routeOf(name: string): string {
  return `/v1${pageOf(name)}`;
}

export function shortName(name: string): string {
  return name.slice(name.indexOf("/") + 1);
}

export function ownName(short: string): string {
  return `${me().username.toLowerCase()}/${short}`;
}

export function visibilityBadge({ origin, visibility }: GrammarEntry): HTMLElement {
  if (origin === "library") return h("span", { class: "badge" }, "Library");
  if (visibility === "private") return h("span", { class: "badge good" }, "Private");
  return h("span", { class: "badge info" }, visibility === "shared" ? "Shared" : visibility.replace("team:", "Team "));
}

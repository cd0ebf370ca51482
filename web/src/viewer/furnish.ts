// The offer to furnish the chosen building, and the `[interiors]` that would do it.

import { api } from "../api";
import { fill, h } from "../dom";
import type { TreeNode } from "../tree";
import { tomlTable } from "../tree/toml";
import { actionButton, dialog } from "../ui/dialog";
import { form } from "../ui/fields";
import type { Nearby } from "./nearby";

export interface Interiors {
  enabled?: boolean;
  area?: number[];
  buildings?: string[];
}

export interface Wish {
  building: TreeNode;
  /** The `[interiors]` to generate with, from the result's own. Null if that already asks for the building. */
  interiors(given?: Interiors): Interiors | null;
}

export const TITLE = "Furnish this building";

/** It stays hidden unless the path's last node is part of a building that has no interior. */
export function furnishOffer(path: TreeNode[], nearby: Nearby, onFurnish: (wish: Wish) => Promise<void>): HTMLElement {
  const element = h("div", { class: "row", hidden: true });
  const place = path.findLastIndex(({ role }) => role === "building");
  const building = path[place];
  if (!building || path.some(({ role }) => role === "room")) return element;
  const wish = { building, interiors: (given?: Interiors) => withBuilding(given, path.slice(0, place + 1)) };
  const offer = () => {
    fill(
      element,
      actionButton(TITLE, () => onFurnish(wish), { class: "small" }),
    );
    element.hidden = false;
  };
  // The cut asks the same tree about the same building, and reports any failure.
  nearby.isFurnished(building).then(
    (isFurnished) => isFurnished || offer(),
    () => {},
  );
  return element;
}

/** What a footprint's own data calls it, or the whole of which it is a part. Otherwise the node's id. */
function idOf({ id, parent, attributes: { part_of, source_id } }: TreeNode): string {
  if (parent !== null) return id;
  // A "+" in the id tells apart the features that share a source id.
  const own = part_of || (!id.includes("+") && source_id);
  return typeof own === "string" ? own : id;
}

function withBuilding(given: Interiors = {}, path: TreeNode[]): Interiors | null {
  const { enabled, area, buildings, ...rest } = given;
  const id = idOf(path.at(-1) as TreeNode);
  // Switching interiors on must not wake an area or a list that had no effect.
  if (!enabled) return { enabled: true, ...rest, buildings: [id] };
  const names = path.flatMap((node) => [node.id, idOf(node)]);
  if ((!area && !buildings) || buildings?.some((one) => names.includes(one))) return null;
  return { ...given, buildings: [...(buildings ?? []), id] };
}

export function explainRefusal(): void {
  const element = dialog(
    "This building could not be furnished",
    h("p", {}, "The spec already asks for its interior. Its rules plan none, or the result's warnings say why not."),
    h("div", { class: "row" }, h("button", { type: "button", onclick: () => element.close() }, "Close")),
  );
}

/** With no service to submit to, show what to put in the spec of the result whose files are at `files`. */
export async function showLines(files: string, wish: Wish): Promise<void> {
  const { spec } = await api.get<{ spec: { interiors?: Interiors } }>(`${files}manifest.json`);
  const interiors = wish.interiors(spec.interiors);
  if (!interiors) return explainRefusal();
  const lines = tomlTable("interiors", interiors);
  const text = h("pre", { class: "tree-toml", role: "region", "aria-label": "TOML", tabindex: 0 }, lines);
  const copied = h("span", { class: "muted", role: "status" });
  const copy = async () => {
    getSelection()?.selectAllChildren(text);
    await navigator.clipboard.writeText(lines);
    fill(copied, "Copied");
  };
  const advice = "Put this at the end of the spec, in place of any [interiors] that it has, and generate again:";
  const element = dialog(
    TITLE,
    form(
      copy,
      h("div", { class: "field" }, advice, text),
      h("button", { class: "primary" }, "Copy"),
      h("button", { type: "button", onclick: () => element.close() }, "Close"),
      copied,
    ),
  );
}

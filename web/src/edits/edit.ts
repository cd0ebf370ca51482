/** The entries of a spec's `edit`: what each says, and which nodes a new one may be for. */

import type { TreeNode } from "../tree";
import { paramText } from "../ui/typed";
import type { Diagnostic } from "../wire";

/** What an edit and an attachment select by. */
export interface Selectors {
  id?: string;
  node?: string;
  where?: Record<string, unknown>;
  area?: number[];
}

export interface Edit extends Selectors {
  set?: Record<string, unknown>;
  goal?: string;
  model?: { path: string };
  remove?: boolean;
}

/** A result's edits, and all its diagnostics. */
export interface Edited {
  edits: Edit[];
  diagnostics: Diagnostic[];
}

const LOTS = ["Lot", "Small building", "Big building"];
const NAMES = new Map([
  ["wall_color", "walls"],
  ["roof_color", "roof"],
]);

/** What a change may be for. Its `id` is that of its node, or a source id that takes in other parts too. */
export interface Target {
  kind: "building" | "parts" | "part" | "lot";
  node: TreeNode;
  id: string;
}

/** The building at or above a path's last node, and then its lot. An edit may have made either something else. */
export function targetsOf(path: TreeNode[], edits: Edit[]): Target[] {
  const isReplaced = ({ id }: TreeNode) => edits.some((edit) => edit.id === id && (edit.goal || edit.model));
  const target = (kind: Target["kind"], node?: TreeNode, id = node?.id) => (node && id ? [{ kind, node, id }] : []);
  const [root] = path;
  const whole = root?.attributes.part_of;
  // The part that has the whole's id cannot be named alone.
  if (typeof whole === "string" && whole)
    return [...target("parts", root, whole), ...(root?.id === whole ? [] : target("part", root))];
  const first = path.findIndex(({ role }) => role === "building");
  const above = first < 0 ? path : path.slice(0, first);
  const lot = above.findLast(isReplaced) ?? above.findLast(({ name }) => LOTS.includes(name));
  return [...target("building", path[first]), ...target("lot", lot)];
}

export function titleFor({ kind }: Target): string {
  return `Change this ${kind === "lot" ? "lot" : "building"}`;
}

/** The edit that counts most for a target, of those that have its id. */
export function editOf(edits: Edit[], { id }: Target): Edit | undefined {
  return edits.findLast((edit) => edit.id === id && !edit.remove);
}

/** With `next` in the place of `earlier`. Either may be absent. */
export function amended(edits: Edit[], earlier: Edit | undefined, next: Edit | undefined): Edit[] {
  const all = earlier ? edits.map((edit) => (edit === earlier ? next : edit)) : [...edits, next];
  return all.filter((edit) => !!edit);
}

/** Of edits or lists of them, whatever the order of their keys, which the service changes. */
export function isAlike(one: unknown, other: unknown): boolean {
  const sorted = (_: string, value: unknown) =>
    value instanceof Object ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return JSON.stringify(one, sorted) === JSON.stringify(other, sorted);
}

export function diagnosticsOf({ diagnostics }: Edited, index: number): Diagnostic[] {
  return diagnostics.filter(({ key }) => `${key}.`.startsWith(`edit.${index}.`));
}

export function selectionInWords({ id, node, where = {}, area }: Selectors): string {
  const conditions = Object.entries(where).map(([key, value]) => `${key} = ${paramText(value)}`);
  return [
    id ? `${node ?? "Node"} ${id}` : `Every ${node ?? "node"}`,
    conditions.length > 0 && `with ${conditions.join(" and ")}`,
    area && `from (${area.slice(0, 2).join(", ")}) to (${area.slice(2).join(", ")})`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function changeInWords({ set = {}, goal, model, remove }: Edit): string {
  const setting = ([key, value]: [string, unknown]) =>
    key === "storeys"
      ? `${value} storey${value === 1 ? "" : "s"}`
      : `${NAMES.get(key) ?? `${key} =`} ${paramText(value)}`;
  const parts = [remove && "removed", goal && `replaced by ${goal}`, model && `replaced by ${model.path}`];
  const text = [...parts, ...Object.entries(set).map(setting)].filter(Boolean).join(", ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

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

/** A node that a change may be for. */
export interface Target {
  node: TreeNode;
  isLot: boolean;
}

/** The building at or above a path's last node, and then its lot. An edit may have made either something else. */
export function targetsOf(path: TreeNode[], edits: Edit[]): Target[] {
  const isReplaced = ({ id }: TreeNode) => edits.some((edit) => edit.id === id && (edit.goal || edit.model));
  const first = path.findIndex(({ role }) => role === "building");
  const above = first < 0 ? path : path.slice(0, first);
  const outer = above.findLast(isReplaced) ?? above.findLast(({ name }) => LOTS.includes(name));
  const building = path[first];
  return [building && { node: building, isLot: false }, outer && { node: outer, isLot: true }].filter((one) => !!one);
}

/** The edit that counts most for a node, of those that name it by its id alone. */
export function editOf(edits: Edit[], { id }: TreeNode): Edit | undefined {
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

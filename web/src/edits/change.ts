/** The fields that change one building, or its lot. */

import { fieldError } from "../api";
import { fill, h } from "../dom";
import { colourInput, wholeInput, wordChoice } from "../draft/controls";
import { field, select } from "../ui/fields";
import { amended, type Edit, editOf, isAlike, type Target, titleFor } from "./edit";

/** A new list of edits, as the fields of a dialog have it. */
export interface Proposal {
  title: string;
  fields: HTMLElement;
  /** Null while nothing would change. It throws for a field that is wrong. */
  read(): { edits: Edit[]; chosen: string | null } | null;
}

const GOALS = ["House", "Building", "School", "Hotel", "Clinic", "Park", "Garden", "Lawn", "Forecourt"];
const REACHES = {
  building: "The building alone",
  lot: "The whole lot",
  parts: "All its parts",
  part: "This part alone",
};
const MOST_STOREYS = 200;

/** `storeys` is how many the building has now, if that is known. */
export function changeOf(targets: [Target, ...Target[]], edits: Edit[], storeys: unknown): Proposal {
  const own = (one: Target) => editOf(edits, one);
  let target = targets.find(own) ?? targets[0];
  let typed: Edit = {};
  let isTargetSettled = false;

  const labels = targets.map(({ kind }) => [kind, REACHES[kind]]);
  const reach = select({ oninput: onTarget }, Object.fromEntries(labels), target.kind);
  const looks = h("fieldset", { class: "stack" });
  const remove = h("input", { type: "checkbox", name: "remove", oninput: () => (looks.disabled = remove.checked) });
  const fields = h(
    "div",
    { class: "stack" },
    targets.length > 1 && field("Change", reach),
    looks,
    field("Remove it", remove),
  );

  function draw(): void {
    typed = structuredClone(own(target) ?? {});
    const keep = { placeholder: "As it is" };
    const count = wholeInput(typed, "set.storeys", storeys && !typed.set?.storeys ? { placeholder: storeys } : keep);
    const goal = wordChoice(typed, "goal", "Goal", "As it is", GOALS);
    goal.addEventListener("input", onGoal);
    const colours = [
      colourInput(typed, "set.wall_color", "Wall colour", keep),
      colourInput(typed, "set.roof_color", "Roof colour", keep),
    ];
    fill(looks, h("div", { class: "fields" }, colours), h("div", { class: "fields" }, field("Storeys", count), goal));
  }

  function onTarget(): void {
    target = targets[reach.selectedIndex] ?? target;
    isTargetSettled = true;
    if (targets.some(own)) draw();
  }

  /** A park in the place of a town's house should take its yard too. A lot of the grid has many houses. */
  function onGoal(): void {
    const lot = targets.find(({ node }) => node.name === "Lot");
    if (isTargetSettled || !lot || own(lot) || own(targets[0])?.goal) return;
    target = typed.goal ? lot : targets[0];
    reach.value = target.kind;
  }

  function read(): ReturnType<Proposal["read"]> {
    const [{ id }, earlier] = [target, own(target)];
    const next = remove.checked ? { id, remove: true } : checked({ ...typed, id });
    if (isAlike(next, earlier)) return null;
    // The building's own edit would match nothing once its lot is something else.
    const isAnew = target !== targets[0] && target.kind === "lot" && (remove.checked || typed.goal !== earlier?.goal);
    const kept = isAnew ? edits.filter((edit) => edit !== own(targets[0])) : edits;
    return { edits: amended(kept, earlier, next), chosen: remove.checked ? null : target.node.id };
  }

  draw();
  return { title: titleFor(targets[0]), fields, read };
}

/** Without its empty keys, or undefined if it changes nothing. */
function checked({ id, set = {}, goal, model, ...rest }: Edit): Edit | undefined {
  for (const key of ["wall_color", "roof_color"]) {
    if (key in set && !/^#[0-9a-f]{6}$/i.test(String(set[key])))
      throw fieldError(`set.${key}`, "This must be a colour such as #c0504d");
  }
  const { storeys = 1 } = set;
  if (typeof storeys !== "number" || !Number.isInteger(storeys) || storeys < 1 || storeys > MOST_STOREYS)
    throw fieldError("set.storeys", `This must be a whole number from 1 to ${MOST_STOREYS}`);
  const changes = { ...(goal ? { goal } : model && { model }), ...(Object.keys(set).length > 0 && { set }) };
  return Object.keys(changes).length ? { id, ...rest, ...changes } : undefined;
}

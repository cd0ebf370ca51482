/** Runs a job's spec again with one more building furnished. */

import { h } from "../dom";
import type { Spec } from "../draft/draft";
import { explainRefusal, type Interiors, TITLE, type Wish } from "../viewer/furnish";
import { askToRerun, type Rerun } from "./rerun";

export function askToFurnish(given: Spec, wish: Wish, signal: AbortSignal): void {
  const interiors = wish.interiors(given.interiors as Interiors | undefined);
  if (!interiors) return void explainRefusal();
  const rerun: Rerun = {
    title: TITLE,
    body: h("p", {}, "This starts a new job, with the same spec and this building's interior."),
    spec: () => ({ ...given, interiors }),
    // The building is cut open above its ground floor, unless the user is on foot.
    view: (shown) => ({ ...(shown.mode !== "walk" && { cut: "0" }), ...shown, node: wish.building.id }),
    failure: "The building was not furnished",
    name: "The job that furnishes the building",
  };
  askToRerun(rerun, signal);
}

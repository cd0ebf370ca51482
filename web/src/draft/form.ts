/** The form for a spec, which a new job and a schedule share. It sends nothing that it does not show. */

import "./draft.css";
import { ApiError } from "../api";
import { type Child, fill, h } from "../dom";
import { planEditor } from "../plan";
import { href, remember, type Visit } from "../router";
import { actionButton } from "../ui/dialog";
import { form, markFields, showError } from "../ui/fields";
import { card, pageHead } from "../ui/layout";
import { notice } from "../ui/states";
import { announce } from "./controls";
import { type Draft, draftOf, type Spec, specOf } from "./draft";
import { editFields } from "./edits";
import { estimator, type Purpose } from "./estimate";
import { otherKeys } from "./other-keys";
import { grammarFields, paramFields } from "./rules";
import { attachmentFields, settingFields } from "./settings";
import { uploadEvents } from "./source-files";
import { type DraftStore, draftStore } from "./store";
import { subjectFields } from "./subject";
import { suggestions } from "./suggestions";
import { zoningFileFields } from "./zoning";

/** Fill the shared draft from the job that the address names, if any, and say so. A reload does not do it again. */
export async function takeAddress(address: string, { query, signal }: Visit): Promise<Child> {
  const job = query.get("from");
  if (!job) return null;
  await draftStore().startFromJob(job, signal);
  remember(address);
  return ["Filled in from the spec of ", h("a", { href: href(`/jobs/${job}`) }, `job ${job.slice(0, 8)}`), "."];
}

export interface SpecPage {
  store: DraftStore;
  title: string;
  button: string;
  /** Where the draft came from. */
  origin: Child;
  /** Cards that come before the spec's. */
  before?(): Child;
  purpose(): Purpose;
  /** What "Start over" gives, if not a blank draft. */
  fresh?(): Promise<Draft>;
  submit(spec: Spec): Promise<void>;
}

export function specPage({ query, signal }: Visit, page: SpecPage): Child {
  const { store } = page;
  const [before, fields, others] = [h("div"), h("div", { class: "stack" }), h("div")];
  const cards = h("div", { class: "stack" }, fields, others);
  const [faults, note] = [h("div"), h("div", { class: "draft-note" })];
  const text = h("pre", { tabindex: 0 });
  const estimate = estimator(signal, (error) => {
    fill(faults);
    if (error) showError(cards, faults, error);
    else markFields(cards, []);
  });
  let purpose = page.purpose();
  let drawn = new AbortController();
  let showZoning = () => {};

  function changed(): void {
    store.save();
    purpose = page.purpose();
    element.querySelector(".form-error")?.replaceChildren();
    try {
      const spec = specOf(store.draft);
      fill(text, JSON.stringify(spec, null, 2));
      estimate.ask({ spec, purpose });
    } catch (error) {
      fill(text, "The spec is not complete.");
      estimate.refuse(error);
    }
  }

  function draw(why: Child): void {
    const { draft, replaced } = store;
    const undo =
      replaced &&
      h(
        "button",
        { type: "button", class: "link", onclick: () => restart(replaced, null) },
        "Bring back the earlier draft",
      );
    fill(note, why && notice("info", why, " ", undo));
    fill(before, page.before?.());
    drawn.abort();
    drawn = new AbortController();
    const shown = AbortSignal.any([signal, drawn.signal]);
    const plan = planEditor(draft, shown);
    const zoning = card("Zoning", plan.element, zoningFileFields(draft, shown));
    showZoning = () => {
      zoning.hidden = draft.kind === "object";
      plan.refresh();
    };
    fill(
      fields,
      card("What to generate", subjectFields(draft)),
      zoning,
      card("Edits", editFields(draft, shown)),
      card("Settings", settingFields(draft)),
      card("Grammars", grammarFields(draft)),
      card("Params", paramFields(draft)),
      card("Attachments", attachmentFields(draft)),
    );
    announce(fields);
  }

  function restart(next: Draft, why: Child): void {
    store.replace(next);
    draw(why);
    cards.querySelector<HTMLElement>(":checked")?.focus();
  }

  const send = async () => {
    fill(faults);
    await page.submit(specOf(store.draft)).catch((error) => {
      // A schedule's request has the spec under a key.
      if (error instanceof ApiError)
        for (const found of error.diagnostics) found.key = found.key.replace(/^spec\./, "");
      throw error;
    });
  };
  const element = form(send, [], h("button", { class: "primary" }, page.button));
  const side = card("Estimate", estimate.element, faults, [...element.children]);
  const source = h("details", { class: "spec-text" }, h("summary", {}, "The spec as JSON"), text);
  element.className = "columns spec-form";
  fill(element, h("div", { class: "stack" }, before, cards, source), side, suggestions(signal));
  before.addEventListener("input", () => (page.purpose() === purpose ? store.save() : changed()));
  fields.addEventListener("input", () => showZoning());
  fields.addEventListener("input", () => fill(others, otherKeys(store.draft, fields)));
  cards.addEventListener("input", changed);
  const onUploaded = () => {
    // The estimate of a town takes a while, and until then its file would still be said to be on its way.
    markFields(cards, []);
    announce(fields);
  };
  uploadEvents.addEventListener("end", onUploaded, { signal });
  draw(page.origin ?? (store.replaced && "This draft took the place of another."));
  // The router scrolls to the top once this has returned.
  if (query.get("show") === "plan")
    setTimeout(() => fields.querySelector(".plan")?.scrollIntoView({ block: "center" }));
  const startOver = async () => restart((await page.fresh?.()) ?? draftOf(), "You started over.");
  const lead = "Your draft is kept while this tab is open.";
  return [pageHead(page.title, lead, actionButton("Start over", startOver)), note, element];
}

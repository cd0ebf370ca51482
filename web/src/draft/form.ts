/** The form for a spec, which a new job and a new schedule share. */

import "./draft.css";
import { ApiError } from "../api";
import { type Child, fill, h } from "../dom";
import { href, remember, type Visit } from "../router";
import { field, form, markFields, select, showError } from "../ui/fields";
import { card, pageHead } from "../ui/layout";
import { notice } from "../ui/states";
import { announce, checkbox, numberInput, numbersInput, read, rowList, textInput, wholeInput, write } from "./controls";
import {
  type Draft,
  draft,
  draftOf,
  replaceDraft,
  replacedDraft,
  type Spec,
  saveDraft,
  specOf,
  startFromJob,
} from "./draft";
import { estimator } from "./estimate";
import { uploadEvents } from "./footprint-file";
import { grammarFields, paramFields } from "./rules";
import { subjectFields } from "./subject";
import { GOALS, suggestions } from "./suggestions";

function settingFields({ spec }: Draft): Child {
  const profiles = { web: "Web: smaller, and pickable", portable: "Portable: for any glTF importer" };
  const oninput = () => write(spec, "output.profile", profile.value);
  const profile = select(
    { name: "output.profile", oninput },
    profiles,
    String(read(spec, "output.profile") ?? "portable"),
  );
  const more = h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "fields" },
      field(
        "Most energy",
        wholeInput(spec, "max_energy", { placeholder: "No limit" }),
        "The job fails before it spends more",
      ),
      field("Region size", numberInput(spec, "output.region_size", { placeholder: 240 }), "A shard's side, in metres"),
      field(
        "Interiors only within",
        numbersInput(spec, "interiors.area", { placeholder: "Everywhere" }),
        "x min, z min, x max, z max",
      ),
    ),
    h(
      "div",
      { class: "row spaced" },
      checkbox(spec, "output.lods", "Levels of detail", true),
      checkbox(spec, "output.lights", "Lights", false),
      checkbox(spec, "output.colliders", "Colliders", false),
      checkbox(spec, "output.occluders", "Occluders", false),
    ),
  );
  return [
    h(
      "div",
      { class: "fields" },
      field("Seed", wholeInput(spec, "seed", { placeholder: 0 }), "Another seed gives another city"),
      field("Profile", profile),
    ),
    checkbox(
      spec,
      "interiors.enabled",
      "Interiors",
      false,
      "Furnished rooms and stairs to walk through. They cost much more energy.",
    ),
    h("details", {}, h("summary", {}, "More settings"), more),
  ];
}

function attachmentFields({ attach }: Draft): Child {
  const show = (row: Draft["attach"][number], index: number) => {
    const named = (key: string) => ({ name: `attach.${index}.${key}` });
    const data = h("input", {
      ...named("data"),
      class: "mono",
      value: row.data,
      placeholder: '{"prefab": "Lamp"}',
      oninput: () => write(row, "data", data.value),
    });
    return [
      field("At every node named", textInput(row.entry, "node", { ...named("node"), list: GOALS })),
      field("Name", textInput(row.entry, "name", { ...named("name"), placeholder: "As the node" })),
      field("Share", numberInput(row.entry, "share", { ...named("share"), placeholder: 1 })),
      field("Offset", numbersInput(row.entry, "offset", { ...named("offset"), placeholder: "0, 0, 0" })),
      field("Data", data),
    ];
  };
  return [
    h(
      "p",
      { class: "help" },
      "Empty glTF nodes with your data, for an engine's spawners and scripts. The viewer's tree can add them too.",
    ),
    rowList({ noun: "attachment", rows: attach, blank: () => ({ entry: {}, data: "" }), show }).element,
  ];
}

/** Fill the draft from the job that the address names, if any, and say so. A reload does not do it again. */
async function takeAddress(address: string, { query, signal }: Visit): Promise<Child> {
  const job = query.get("from");
  if (!job) return null;
  await startFromJob(job, signal);
  remember(address);
  return ["Filled in from the spec of ", h("a", { href: href(`/jobs/${job}`) }, `job ${job.slice(0, 8)}`), "."];
}

export interface SpecPage {
  address: string;
  title: string;
  button: string;
  /** Cards that come before the spec's. */
  before?: Child;
  submit(spec: Spec): Promise<void>;
}

export async function specPage(visit: Visit, { address, title, button, before, submit }: SpecPage): Promise<Child> {
  const origin = await takeAddress(address, visit);
  const [cards, faults, note] = [h("div", { class: "stack" }), h("div"), h("div", { class: "draft-note" })];
  const text = h("pre", { tabindex: 0 });
  const estimate = estimator(visit.signal, (error) => {
    fill(faults);
    if (error) showError(cards, faults, error);
    else markFields(cards, []);
  });

  function changed(): void {
    saveDraft();
    element.querySelector(".form-error")?.replaceChildren();
    try {
      const spec = specOf(draft());
      fill(text, JSON.stringify(spec, null, 2));
      estimate.ask(spec);
    } catch (error) {
      fill(text, "The spec is not complete.");
      estimate.refuse(error);
    }
  }

  function draw(why: Child): void {
    const [shown, earlier] = [draft(), replacedDraft()];
    const undo =
      earlier &&
      h(
        "button",
        { type: "button", class: "link", onclick: () => restart(earlier, null) },
        "Bring back the earlier draft",
      );
    fill(note, why && notice("info", why, " ", undo));
    fill(
      cards,
      card("What to generate", subjectFields(shown)),
      card("Settings", settingFields(shown)),
      card("Grammars", grammarFields(shown)),
      card("Params", paramFields(shown)),
      card("Attachments", attachmentFields(shown)),
    );
    announce(cards);
  }

  function restart(next: Draft, why: Child): void {
    replaceDraft(next);
    draw(why);
    cards.querySelector<HTMLElement>(":checked")?.focus();
  }

  const send = async () => {
    fill(faults);
    await submit(specOf(draft())).catch((error) => {
      // A schedule's request has the spec under a key.
      if (error instanceof ApiError)
        for (const found of error.diagnostics) found.key = found.key.replace(/^spec\./, "");
      throw error;
    });
  };
  const element = form(send, [], h("button", { class: "primary" }, button));
  const side = card("Estimate", estimate.element, faults, [...element.children]);
  const source = h("details", { class: "spec-text" }, h("summary", {}, "The spec as JSON"), text);
  element.className = "columns spec-form";
  fill(element, h("div", { class: "stack" }, before, cards, source), side, suggestions(visit.signal));
  cards.addEventListener("input", changed);
  uploadEvents.addEventListener("end", changed, { signal: visit.signal });
  draw(origin ?? (replacedDraft() && "This draft took the place of another."));
  const clear = h("button", { type: "button", onclick: () => restart(draftOf(), "You started over.") }, "Start over");
  return [pageHead(title, "Your draft is kept while this tab is open.", clear), note, element];
}

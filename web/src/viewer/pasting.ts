// With no service to submit to, edits are lines for the user to put in the spec.

import { ApiError, api } from "../api";
import { fill, h } from "../dom";
import type { Proposal } from "../edits/change";
import type { Edit, Edited } from "../edits/edit";
import { tomlEntry } from "../tree/toml";
import { dialog } from "../ui/dialog";
import { form, markFields } from "../ui/fields";
import type { Diagnostic } from "../wire";
import type { Editor } from "./editing";

interface Manifest {
  spec: { edit?: Edit[] };
  diagnostics?: Diagnostic[];
}

/** For the result whose files are at `files`, until that is generated again. */
export function pastingEditor(files: string): Editor {
  let edited: Edited | undefined;

  async function read(): Promise<Edited> {
    if (edited) return edited;
    const { spec, diagnostics = [] } = await api.get<Manifest>(`${files}manifest.json`);
    edited = { edits: (spec.edit ?? []).map(withoutDefaults), diagnostics };
    return edited;
  }

  return { read, propose: async (proposal) => showLines(proposal, (await read()).edits) };
}

/** A manifest has them filled in. */
function withoutDefaults(edit: Edit): Edit {
  return Object.fromEntries(
    Object.entries(edit).filter(([, value]) => !["false", "{}"].includes(JSON.stringify(value))),
  );
}

/** What to do to the spec, for it to have the proposed edits. At most one of those is new. */
function difference(before: Edit[], after: Edit[]): [advice: string, entry: Edit | undefined] {
  const [gone, added] = [before.filter((edit) => !after.includes(edit)), after.find((edit) => !before.includes(edit))];
  const which = gone.map((edit) => `number ${before.indexOf(edit) + 1}`).join(" and ");
  if (!gone.length) return ["Add this to the end of the spec, and generate again:", added];
  if (added) return [`Put this in place of the spec's [[edit]] ${which}, and generate again:`, added];
  return [`Delete the spec's [[edit]] ${which}, and generate again:`, gone.at(-1)];
}

function showLines({ title, fields, read }: Proposal, before: Edit[]): void {
  const text = h("pre", { class: "tree-toml", role: "region", "aria-label": "TOML", tabindex: 0 });
  const [advice, copied] = [h("span"), h("span", { class: "muted", role: "status" })];
  const lines = h("div", { class: "field" }, advice, text);
  const button = h("button", { class: "primary" }, "Copy");

  function update(): void {
    markFields(fields, []);
    fill(copied);
    lines.hidden = button.disabled = true;
    try {
      const [what, entry] = difference(before, read()?.edits ?? before);
      if (!entry) return;
      fill(advice, what);
      fill(text, tomlEntry("edit", entry));
      lines.hidden = button.disabled = false;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      markFields(fields, error.diagnostics);
    }
  }

  async function copy(): Promise<void> {
    getSelection()?.selectAllChildren(text);
    await navigator.clipboard.writeText(text.textContent);
    fill(copied, "Copied");
  }

  fields.addEventListener("input", update);
  update();
  const close = h("button", { type: "button", onclick: () => element.close() }, "Close");
  const element = dialog(title, form(copy, [fields, lines], button, close, copied));
}

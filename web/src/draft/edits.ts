/** A spec's edits in the form, where they can be undone. They are made in the viewer. */

import { api, path } from "../api";
import { type Child, fill, h } from "../dom";
import { diagnosticsOf, type Edit, type Edited, isAlike } from "../edits/edit";
import { editInWords, editList, undoButton } from "../edits/list";
import { group } from "../ui/fields";
import type { Job } from "../wire";
import { announce } from "./controls";
import type { Draft, Spec } from "./draft";

export function editFields({ spec, job }: Draft, signal: AbortSignal): Child {
  const list = h("div", { tabindex: -1 });
  /** Only a job that has run can tell that an edit matches nothing. */
  let ran: Edited = { edits: [], diagnostics: [] };

  function row(edit: Edit, index: number): Child {
    const undo = () => {
      spec.edit?.splice(index, 1);
      draw();
      list.focus();
      announce(list);
    };
    const warnings = diagnosticsOf(
      ran,
      ran.edits.findIndex((other) => isAlike(other, edit)),
    );
    const named = group(`Edit ${index + 1}`, `edit.${index}`, editInWords(edit, warnings));
    named.querySelector("legend")?.classList.add("unseen");
    return [named, undoButton(index, undo)];
  }

  function draw(): void {
    fill(list, spec.edit?.length ? editList(spec.edit, row) : null);
  }

  async function loadWarnings(id: string): Promise<void> {
    const address = path`/v1/jobs/${id}`;
    const [{ diagnostics }, { edit = [] }] = await Promise.all([
      api.get<Job>(address, { signal }),
      api.get<Spec>(`${address}/spec`, { signal }),
    ]);
    ran = { edits: edit, diagnostics };
    if (edit.some((_, index) => diagnosticsOf(ran, index).length)) draw();
  }

  draw();
  // The job may have been deleted, and the form works without it.
  if (job && spec.edit?.length) loadWarnings(job).catch(() => {});
  return [h("p", { class: "help" }, "To make one, click a building in a job's viewer."), list];
}

// The viewer's ways to change a building, and to list and undo the changes.

import { fill, h } from "../dom";
import { changeOf, type Proposal } from "../edits/change";
import { amended, diagnosticsOf, type Edit, type Edited, targetsOf, titleFor } from "../edits/edit";
import { editInWords, editList, undoButton } from "../edits/list";
import type { TreeNode } from "../tree";
import { actionButton, dialog } from "../ui/dialog";

/** What keeps a result's edits: a service, or the user's own spec file. */
export interface Editor {
  read(): Promise<Edited>;
  /** Shows the proposal's fields, and a way to carry it out. */
  propose(proposal: Proposal): Promise<void>;
}

/** It stays hidden unless the path's last node is part of a building or a lot. */
export function editOffer(path: TreeNode[], editor: Editor): HTMLElement {
  const element = h("div", { class: "row", hidden: true });
  const change = async () => {
    const { edits } = await editor.read();
    const [first, ...others] = targetsOf(path, edits);
    if (first) await editor.propose(changeOf([first, ...others], edits, path.at(-1)?.attributes.storeys));
  };
  const offer = (edits: Edit[]) => {
    const [target] = targetsOf(path, edits);
    if (!target) return;
    fill(element, actionButton(titleFor(target), change, { class: "small" }));
    element.hidden = false;
  };
  offer([]);
  // Only the edits tell that a lawn was once a building. The list of edits reports any failure to read them.
  if (element.hidden)
    editor.read().then(
      ({ edits }) => offer(edits),
      () => {},
    );
  return element;
}

/** `show` chooses a node, and `chosen` is the one that is chosen now. */
export async function listEdits(editor: Editor, chosen: string | null, show: (id: string) => void): Promise<void> {
  const edited = await editor.read();
  const { edits } = edited;
  const row = (edit: Edit, index: number) => {
    const { id } = edit;
    const warnings = diagnosticsOf(edited, index);
    const words = () => editInWords(edit, warnings);
    const undo = () => {
      element.close();
      const read = () => ({ edits: amended(edits, edit, undefined), chosen: id && !warnings.length ? id : chosen });
      void editor.propose({ title: "Undo this edit", fields: words(), read });
    };
    const onclick = () => {
      element.close();
      if (id) show(id);
    };
    const isThere = id && !edit.remove && !warnings.length;
    return [
      words(),
      isThere &&
        h("button", { type: "button", class: "small", "aria-label": `Show edit ${index + 1}`, onclick }, "Show"),
      undoButton(index, undo),
    ];
  };
  const element = dialog(
    "Edits",
    edits.length ? editList(edits, row) : h("p", {}, "There are none yet. Click a building to change it."),
    h("div", { class: "row" }, h("button", { type: "button", onclick: () => element.close() }, "Close")),
  );
}

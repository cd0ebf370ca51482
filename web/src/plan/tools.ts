/** The plan's buttons, and the line that says what to do next. */

import { type Attributes, h } from "../dom";
import type { Frame } from "./frame";
import type { Pen, Tool } from "./pen";

const TOOLS: [Tool, string][] = [
  ["select", "Select"],
  ["polygon", "Polygon"],
  ["rectangle", "Rectangle"],
  ["street", "Street"],
];

/** `onUse` follows each press of a button. */
export function planTools(pen: Pen, frame: Frame, fit: () => void, onUse: () => void) {
  const button = (text: string, run: () => void, attributes: Attributes = {}) => {
    const onclick = () => {
      run();
      onUse();
    };
    return h("button", { type: "button", class: "small", onclick, ...attributes }, text);
  };
  const tools = new Map(TOOLS.map(([tool, text]) => [tool, button(text, () => pen.use(tool))]));
  const [finish, erase] = [button("Finish", () => pen.finish()), button("Delete", () => pen.erase())];
  const [undo, redo] = [button("Undo", () => pen.undo()), button("Redo", () => pen.redo())];
  const element = h(
    "div",
    { class: "row plan-tools", role: "group", "aria-label": "Drawing tools" },
    h("div", {}, [...tools.values()]),
    h("div", {}, finish, erase, undo, redo),
    h(
      "div",
      {},
      button("−", () => frame.zoom(1 / 1.5), { "aria-label": "Zoom out" }),
      button("+", () => frame.zoom(1.5), { "aria-label": "Zoom in" }),
      button("Fit", fit),
    ),
  );

  function update(): void {
    for (const [tool, control] of tools) {
      control.ariaPressed = String(tool === pen.tool);
      control.hidden = tool === "street" && !pen.figures.hasStreets;
    }
    finish.disabled = !pen.canFinish;
    erase.disabled = !pen.chosen && !pen.begun.length;
    undo.disabled = !pen.figures.canUndo && !pen.begun.length;
    redo.disabled = !pen.figures.canRedo;
  }

  return { element, update };
}

export function hintFor({ tool, chosen, canSpareCorner }: Pen, hasKeys: boolean): string {
  const click = hasKeys ? "Press Enter at" : "Click";
  if (tool === "polygon") return `${click} each corner, and then the first or the last one again.`;
  if (tool === "street") return `${click} each bend of a main street, and then the last one again.`;
  if (tool === "rectangle") return hasKeys ? "Press Enter at two opposite corners." : "Drag from corner to corner.";
  if (!chosen) return "Take a tool to draw, or choose what you have drawn. The arrows move a cross, and Enter clicks.";
  const move = hasKeys ? "Enter picks up and puts down" : "Drag";
  return `${move} a corner, a side's middle or the whole. Delete takes away ${canSpareCorner ? "the corner" : "all of it"}.`;
}

/** The city from above, on which zones and streets are drawn, with a row of fields for each. */

import "./plan.css";
import { fill, h, newId } from "../dom";
import { announce } from "../draft/controls";
import type { Draft } from "../draft/draft";
import { Backdrop } from "./backdrop";
import { type Figure, Figures } from "./figures";
import { Frame } from "./frame";
import { watchKeys } from "./keys";
import { figureLayer, penLayer } from "./layers";
import { Pen } from "./pen";
import { watchPointers } from "./pointers";
import { type Area, areaAround } from "./points";
import { figureRow } from "./rows";
import { svg } from "./svg";
import { hintFor, planTools } from "./tools";

const SOME_AREA: Area = [0, -1000, 1000, 0];

/** It changes the draft in place, and announces each change. Call `refresh` after any other change to the draft. */
export function planEditor(draft: Draft, signal: AbortSignal) {
  const hint = h("p", { class: "help", id: newId() });
  const place = h("span", { class: "plan-place", "aria-live": "off" });
  const role = { tabindex: 0, role: "application", "aria-label": "Plan", "aria-describedby": hint.id };
  const board = h("div", { class: "plan", ...role });
  const [frame, figures] = [new Frame(board), new Figures(draft.spec)];
  const pen = new Pen(figures, frame, changed);
  const backdrop = new Backdrop(draft, signal, refresh);
  const above = svg("g");
  const picture = svg("svg", { "aria-hidden": true }, backdrop.element, above);
  fill(board, picture, h("span", { class: "plan-north" }, "N ↑"), place);
  const tools = planTools(pen, frame, fit, () => {
    board.focus();
    redraw();
  });
  const list = h("div", { class: "stack plan-rows", oninput: redraw, onchange: () => figures.record() && redraw() });
  let rows = new Map<Figure, HTMLElement>();
  /** The city's area when the frame was last fitted to it. */
  let fitted = "";
  let kind = draft.kind;

  function fit(): void {
    const corners = figures.all.flatMap(({ points }) => points);
    frame.fit(backdrop.area ?? areaAround(corners) ?? SOME_AREA);
    fitted = board.clientWidth ? String([backdrop.area, board.clientWidth]) : "";
  }

  function redraw(): void {
    const [x0, z0, x1, z1] = frame.area;
    picture.setAttribute("viewBox", [x0, z0, x1 - x0, z1 - z0].join(" "));
    above.replaceChildren(...figureLayer(pen, frame), ...penLayer(pen, frame));
    board.dataset.tool = pen.tool;
    fill(place, pen.cursor && `x ${pen.cursor[0]}, z ${pen.cursor[1]}`);
    fill(hint, hintFor(pen, board.dataset.input === "keys"));
    for (const [figure, row] of rows) row.classList.toggle("chosen", figure === pen.chosen);
    tools.update();
    if (board.clientWidth) backdrop.look(frame.area);
  }

  /** The rows stay while the figures are the same, so that one which is being typed in keeps the focus. */
  function drawRows(): void {
    const [all, shown] = [figures.all, [...rows.keys()]];
    if (all.length === shown.length && all.every((figure, index) => figure === shown[index])) return;
    const row = (figure: Figure): [Figure, HTMLElement] => {
      const choose = () => {
        pen.use("select");
        pen.choose(figure);
        redraw();
      };
      const remove = () => {
        pen.remove(figure);
        board.focus({ preventScroll: true });
      };
      return [figure, figureRow(figure, pen, choose, remove)];
    };
    rows = new Map(all.map(row));
    fill(list, [...rows.values()]);
  }

  function changed(): void {
    figures.record();
    drawRows();
    announce(board);
    redraw();
  }

  function refresh(): void {
    figures.hasStreets = draft.kind === "town";
    if (kind !== draft.kind) pen.use("select");
    kind = draft.kind;
    if (pen.chosen && !figures.all.includes(pen.chosen)) pen.choose(null);
    if (String([backdrop.area, board.clientWidth]) !== fitted) fit();
    backdrop.draw();
    drawRows();
    redraw();
  }

  watchPointers(board, pen, frame, redraw);
  watchKeys(board, pen, frame, redraw);
  const sizes = new ResizeObserver(refresh);
  sizes.observe(board);
  signal.addEventListener("abort", () => sizes.disconnect());
  // Naming the lists tells the form that they are in sight.
  const names = ["zoning.zones", "town.streets"].map((name) => h("output", { name, hidden: true }));
  const upper = h("div", { class: "stack plan-upper" }, tools.element, board, hint, backdrop.note);
  return { element: h("div", { class: "stack" }, upper, list, names), refresh };
}

/** Works the pen with the keys: the arrows move a cross, and Enter does there what a click or a drag would. */

import type { Frame } from "./frame";
import type { Grip, Pen } from "./pen";

const ARROWS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);
/** In pixels. Wherever a corner is, some step of the cross is within reach of it. */
const [STEP, LONG_STEP, REACH] = [10, 50, 8];

export function watchKeys(board: HTMLElement, pen: Pen, frame: Frame, redraw: () => void): void {
  let grip: Grip | null = null;

  function letGo(how: "drop" | "cancel"): void {
    grip?.[how]();
    grip = null;
  }

  function step([across = 0, down = 0]: number[], pixels: number): void {
    const [x, z] = pen.cursor ?? frame.centre;
    pen.cursor = frame.round([x + across * pixels * frame.scale, z + down * pixels * frame.scale]);
    frame.reveal(pen.cursor);
    grip?.move(pen.cursor);
  }

  function enter(): void {
    pen.cursor ??= frame.round(frame.centre);
    if (grip) {
      letGo("drop");
      return;
    }
    grip = pen.tool === "select" ? pen.grip(pen.cursor, REACH * frame.scale) : null;
    if (!grip) pen.click(pen.cursor, REACH * frame.scale);
  }

  function back(): void {
    if (grip) letGo("cancel");
    else if (pen.tool === "select") pen.choose(null);
    else pen.use("select");
  }

  /** Whether the key means anything here. */
  function press({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    const arrow = ARROWS.get(key);
    if (ctrlKey || metaKey || altKey) {
      if (altKey || !["z", "y"].includes(key.toLowerCase())) return false;
      letGo("cancel");
      if (shiftKey || key === "y") pen.redo();
      else pen.undo();
    } else if (arrow) step(arrow, shiftKey ? LONG_STEP : STEP);
    else if (key === "Enter" || key === " ") enter();
    else if (key === "Escape") back();
    else if (key === "Delete" || key === "Backspace") {
      grip = null;
      pen.erase();
    } else if (["+", "=", "-"].includes(key)) frame.zoom(key === "-" ? 1 / 1.5 : 1.5, pen.cursor ?? undefined);
    else return false;
    return true;
  }

  board.addEventListener("keydown", (event) => {
    if (!press(event)) return;
    event.preventDefault();
    board.dataset.input = "keys";
    redraw();
  });
  board.addEventListener("pointermove", () => delete board.dataset.input);
  for (const name of ["blur", "pointerdown"]) board.addEventListener(name, () => letGo("drop"));
}

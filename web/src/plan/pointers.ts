/** Works the pen with a mouse or with fingers. */

import type { Frame } from "./frame";
import type { Grip, Pen } from "./pen";
import { distance, middle, type Point } from "./points";

/** In pixels: how far from a thing still hits it, and how far a press may stray and still be a click. */
const MOUSE = { reach: 9, slack: 3 };
const FINGER = { reach: 20, slack: 8 };

interface Press {
  start: Point;
  reach: number;
  slack: number;
  /** Undefined while it may still be a click, and null if it moves the plan. */
  grip?: Grip | null;
}

export function watchPointers(board: HTMLElement, pen: Pen, frame: Frame, redraw: () => void): void {
  const down = new Map<number, PointerEvent>();
  let press: Press | null = null;

  function onDown(event: PointerEvent): void {
    const { reach, slack } = event.pointerType === "mouse" ? MOUSE : FINGER;
    board.setPointerCapture(event.pointerId);
    down.set(event.pointerId, event);
    press?.grip?.cancel();
    const grip = down.size > 1 || event.button !== 0 ? null : undefined;
    press = { start: frame.at(event), reach: reach * frame.scale, slack: slack * frame.scale, grip };
  }

  function onMove(event: PointerEvent): void {
    const [before, place] = [down.get(event.pointerId), frame.at(event)];
    pen.cursor = frame.round(place);
    if (!before || !press) return;
    if (press.grip === undefined) {
      if (distance(press.start, place) <= press.slack) return;
      press.grip = pen.grip(press.start, press.reach);
    }
    down.set(event.pointerId, event);
    const other = [...down.values()].find((finger) => finger !== event);
    if (other) pinch(frame.at(other), frame.at(before), place);
    else if (press.grip) press.grip.move(place);
    else frame.slide(frame.at(before), place);
  }

  function pinch(still: Point, from: Point, to: Point): void {
    frame.slide(middle(still, from), middle(still, to));
    frame.zoom(distance(still, to) / distance(still, from) || 1, middle(still, from));
  }

  function onEnd(event: PointerEvent): void {
    if (!down.delete(event.pointerId) || !press) return;
    if (event.type === "pointercancel") press.grip?.cancel();
    else {
      board.focus({ preventScroll: true });
      if (press.grip === undefined) pen.click(press.start, press.reach);
      else press.grip?.drop();
    }
    if (!down.size) press = null;
  }

  /** The wheel scrolls the page until the plan is in use. */
  function onWheel(event: WheelEvent): void {
    if (document.activeElement !== board && !event.ctrlKey) return;
    event.preventDefault();
    frame.zoom(1.2 ** Math.max(-1, Math.min(1, -event.deltaY / 40)), frame.at(event));
  }

  function onLeave(): void {
    pen.cursor = null;
  }

  function listen<Name extends keyof HTMLElementEventMap>(name: Name, run: (event: HTMLElementEventMap[Name]) => void) {
    board.addEventListener(name, (event) => {
      run(event);
      redraw();
    });
  }

  listen("pointerdown", onDown);
  listen("pointermove", onMove);
  listen("pointerup", onEnd);
  listen("pointercancel", onEnd);
  listen("pointerleave", onLeave);
  listen("wheel", onWheel);
}

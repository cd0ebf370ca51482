import { type Child, fill, h, sleep } from "../dom";
import { keepingFocus } from "./pager";

/** A part of a page that is redrawn only when it would look different, so that focus and selections last. */
export function livePart(className?: string) {
  const element = h("div", { class: className, tabindex: -1 });
  return {
    element,
    show(...children: Child[]): void {
      const next = h("div", { class: className, tabindex: -1 }, children);
      if (!next.isEqualNode(element)) keepingFocus(element, () => fill(element, [...next.childNodes]));
    },
  };
}

/** Call `look` again and again while the page is open and in sight. It handles its own errors. */
export async function keepLooking(
  pause: () => number,
  signal: AbortSignal,
  look: () => Promise<unknown>,
): Promise<void> {
  while (
    await sleep(pause(), signal).then(
      () => true,
      () => false,
    )
  ) {
    if (!document.hidden) await look();
  }
}

/** A function that runs `run` once it has not been called for a while, unless the page has been left. */
export function afterPause(signal: AbortSignal, run: () => unknown): (milliseconds: number) => void {
  let timer = 0;
  return (milliseconds) => {
    clearTimeout(timer);
    timer = window.setTimeout(() => signal.aborted || run(), milliseconds);
  };
}

import { h } from "../dom";

export interface Meter {
  element: HTMLElement;
  /** `held` is drawn paler, after `value`. */
  set(value: number, most: number, held?: number): void;
}

export function meter(label: string, role: "meter" | "progressbar"): Meter {
  const [solid, pale] = [h("span"), h("span")];
  const element = h("div", { class: "meter", role, "aria-label": label, "aria-valuemin": 0 }, solid, pale);
  return {
    element,
    set(value, most, held = 0) {
      element.ariaValueNow = String(value);
      element.ariaValueMax = String(most);
      solid.style.width = `${(100 * value) / (most || 1)}%`;
      pale.style.width = `${(100 * held) / (most || 1)}%`;
    },
  };
}

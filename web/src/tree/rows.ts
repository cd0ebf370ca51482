/** Rows that the keyboard moves through. The list keeps the focus itself, so its rows can be replaced at any time. */

import { type Attributes, h, newId } from "../dom";

export interface Row {
  /** The same for the same row, each time that it is shown. */
  key: unknown;
  element: HTMLElement;
  /** What typing finds it by. */
  text: string;
  activate(): void;
  /** What further keys do, by their names. */
  keys?: Record<string, () => void>;
}

const PAGE_ROWS = 10;
const TYPING_MS = 700;

export class RowList {
  readonly element: HTMLElement;
  private rows: Row[] = [];
  private place = 0;
  private typed = { text: "", at: 0 };

  constructor(attributes: Attributes) {
    this.element = h("div", { ...attributes, class: "tree-rows", tabindex: 0 });
    this.element.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !this.press(event)) return;
      event.preventDefault();
      event.stopPropagation();
    });
  }

  /** If the active row is gone, as one that loads more is when they come, the one in its place follows it. */
  show(rows: Row[]): void {
    const active = this.rows[this.place]?.key;
    const place = rows.findIndex(({ key }) => key === active);
    this.rows = rows;
    for (const [index, row] of rows.entries()) {
      row.element.id ||= newId();
      row.element.onclick = () => {
        this.mark(index);
        row.activate();
      };
    }
    // Rows that stay are left in place, or a page that arrived during a click would swallow it.
    const wanted = new Set<Element>(rows.map(({ element }) => element));
    for (const child of [...this.element.children]) if (!wanted.has(child)) child.remove();
    let next = this.element.firstElementChild;
    for (const element of wanted) {
      if (element === next) next = next.nextElementSibling;
      else this.element.insertBefore(element, next);
    }
    this.mark(place < 0 ? this.place : place);
  }

  /** Make a row the active one, and bring it into sight. */
  goTo(key: unknown, centred = false): void {
    const place = this.rows.findIndex((row) => row.key === key);
    if (place >= 0) this.move(place, centred);
  }

  private mark(place: number): void {
    this.element.querySelector(".active")?.classList.remove("active");
    this.place = Math.max(0, Math.min(place, this.rows.length - 1));
    const element = this.rows[this.place]?.element;
    element?.classList.add("active");
    if (element) this.element.setAttribute("aria-activedescendant", element.id);
    else this.element.removeAttribute("aria-activedescendant");
  }

  private move(place: number, centred = false): void {
    this.mark(place);
    const row = this.rows[this.place]?.element;
    if (!row) return;
    // scrollIntoView would also scroll the page around the viewer.
    const [most, least] = [row.offsetTop, row.offsetTop + row.offsetHeight - this.element.clientHeight];
    this.element.scrollTop = centred ? (least + most) / 2 : Math.min(most, Math.max(least, this.element.scrollTop));
  }

  private press({ key, timeStamp }: KeyboardEvent): boolean {
    const row = this.rows[this.place];
    if (!row) return false;
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: PAGE_ROWS,
      PageUp: -PAGE_ROWS,
      End: Infinity,
      Home: -Infinity,
    };
    const [step, action] = [steps[key], row.keys?.[key]];
    const typed = timeStamp - this.typed.at < TYPING_MS ? this.typed.text : "";
    this.typed.text = "";
    if (step) this.move(this.place + step);
    else if (action) action();
    else if (key === "Enter" || (key === " " && !typed)) row.activate();
    else if (key.length === 1) this.find(typed + key.toLowerCase(), timeStamp);
    else return false;
    return true;
  }

  private find(text: string, at: number): void {
    this.typed = { text, at };
    const first = this.place + (text.length === 1 ? 1 : 0);
    const found = [...this.rows.slice(first), ...this.rows].find((row) => row.text.toLowerCase().startsWith(text));
    if (found) this.goTo(found.key);
  }
}

// The viewer's elements: a toolbar, a line of status, and the places for the picture and the tree.

import { type Child, fill, h } from "../dom";
import { creditText } from "../ui/credit";
import { actionButton } from "../ui/dialog";
import { HELP, type Input, type Mode, WALKING_HINT } from "./help";
import type { Action } from "./walk";
import "./viewer.css";

export interface Commands {
  orbit(): void;
  walk(): void;
  showAll(): void;
  cut(level: number | null): void;
  retry(): void;
  /** Absent where the address does not hold the view. */
  copyLink?: () => void;
  /** Absent where the result cannot be changed. */
  listEdits?: () => Promise<void>;
  hold(action: Action, isHeld: boolean): void;
}

export interface Status {
  isWalking: boolean;
  text: string;
  canRetry: boolean;
}

export class Chrome {
  readonly root: HTMLElement;
  readonly canvas: HTMLCanvasElement;
  readonly panel = h("aside", { class: "viewer-panel", "aria-label": "Parse tree" });
  readonly #cover = h("div", { class: "viewer-cover" });
  readonly #tools: HTMLElement;
  readonly #orbit: HTMLElement;
  readonly #walk: HTMLElement;
  readonly #treeButton: HTMLElement;
  readonly #floors: HTMLSelectElement;
  readonly #retry: HTMLElement;
  readonly #text = h("span", { role: "status" });
  readonly #help = h("dl", { class: "viewer-help", hidden: true });
  readonly #note = h("div", { class: "viewer-note", role: "status" });
  readonly #credit = h("div", { class: "viewer-credit" });
  #input: Input = matchMedia("(pointer: coarse)").matches ? "touch" : "mouse";
  #status: Status = { isWalking: false, text: "", canRetry: false };

  constructor(canvas: HTMLCanvasElement, commands: Commands, isPanelOpen: boolean) {
    this.canvas = canvas;
    const button = (text: string, onclick: () => void) => h("button", { type: "button", onclick }, text);
    // The keys go on steering after a click in the toolbar.
    const steering = (command: () => void) => () => {
      command();
      this.canvas.focus();
    };
    this.#orbit = button("Orbit", steering(commands.orbit));
    this.#walk = button("Walk", steering(commands.walk));
    this.#treeButton = button("Tree", () => this.showPanel(Boolean(this.panel.hidden)));
    this.#retry = button("Try again", commands.retry);
    const onchange = () => commands.cut(this.#floors.value ? Number(this.#floors.value) : null);
    this.#floors = h("select", { "aria-label": "Cut away", onchange });
    const help = button("Help", () =>
      help.setAttribute("aria-expanded", String(!this.#help.toggleAttribute("hidden"))),
    );
    help.ariaExpanded = "false";
    const group = (...children: Child[]) => h("div", { class: "viewer-group" }, children);
    this.#tools = h(
      "div",
      { class: "viewer-tools", role: "group", "aria-label": "Viewer" },
      group(this.#orbit, this.#walk),
      group(button("Show all", steering(commands.showAll)), this.#floors),
      group(
        commands.listEdits && actionButton("Edits", commands.listEdits),
        commands.copyLink && button("Copy link", commands.copyLink),
        help,
        this.#treeButton,
      ),
    );
    const status = h("div", { class: "viewer-status" }, this.#text, this.#retry);
    const pad = h(
      "div",
      { class: "viewer-pad" },
      padButton("▲", "forward", commands),
      padButton("▼", "back", commands),
    );
    const picture = h(
      "div",
      { class: "viewer-picture" },
      this.#tools,
      this.canvas,
      this.#help,
      status,
      this.#note,
      pad,
      this.#credit,
      this.#cover,
    );
    this.root = h("div", { class: "viewer", "aria-busy": "true" }, picture, this.panel);
    this.showPanel(isPanelOpen);
    this.show(this.#status);
    this.root.addEventListener("pointerdown", (event) => this.#use(event, event.pointerType !== "mouse"), true);
    this.canvas.addEventListener("keydown", (event) => this.#use(event, false));
  }

  /** Says something until the viewer is next used. */
  note(...content: Child[]): void {
    fill(this.#note, content);
  }

  /** Copies the page's address. A page without TLS has no clipboard, so there it is shown, ready to copy. */
  async copyLink(remark: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(location.href);
      this.note("The link is copied. ", remark);
    } catch {
      const link = h("input", { readonly: true, value: location.href, "aria-label": "Link to this view" });
      this.note("Copy this link. ", remark, link);
      link.focus();
      link.select();
    }
  }

  /** Puts something in the picture's place, or with null shows the picture. */
  cover(content: HTMLElement | null): void {
    fill(this.#cover, content);
    this.#cover.hidden = !content;
    this.#tools.inert = this.canvas.inert = Boolean(content);
  }

  showCredit(credit: string | undefined): void {
    fill(this.#credit, credit && creditText(credit));
  }

  showPanel(isOpen: boolean): void {
    this.panel.hidden = !isOpen;
    this.#treeButton.ariaPressed = String(isOpen);
  }

  showFloors(count: number, isOneBuilding: boolean, chosen: number | null): void {
    const option = (level: number) =>
      h(
        "option",
        { value: level, selected: level === chosen },
        `Cut above ${level ? `floor ${level}` : "ground floor"}`,
      );
    const levels = Array.from({ length: count }, (_, level) => option(level));
    const label = isOneBuilding ? "The chosen building" : "Everything";
    fill(this.#floors, h("option", { value: "" }, "No cut"), h("optgroup", { label }, levels));
    this.#floors.hidden = count === 0;
  }

  /** This is called at every frame, so it touches only what differs. */
  show(status: Status): void {
    const { isWalking, canRetry } = status;
    this.#status = status;
    const text = status.text || (isWalking ? WALKING_HINT[this.#input] : "");
    if (this.#text.textContent !== text) this.#text.textContent = text;
    this.#retry.hidden = !canRetry;
    const [{ dataset }, input] = [this.root, this.#input];
    const mode: Mode = isWalking ? "walk" : "orbit";
    if (dataset.mode === mode && dataset.input === input) return;
    Object.assign(dataset, { mode, input });
    this.#orbit.ariaPressed = String(!isWalking);
    this.#walk.ariaPressed = String(isWalking);
    fill(
      this.#help,
      HELP[input][mode].map(([action, how]) => [h("dt", {}, action), h("dd", {}, how)]),
    );
  }

  /** A laptop may have both a mouse and a touch screen, so the help is for the one that was used last. */
  #use({ target }: Event, isTouch: boolean): void {
    if (!this.#note.contains(target as Node)) this.note();
    this.#input = isTouch ? "touch" : "mouse";
    this.show(this.#status);
  }
}

/** For walking on a touch screen. */
function padButton(sign: string, action: Action, { hold }: Commands): HTMLElement {
  const [press, release] = [() => hold(action, true), () => hold(action, false)];
  const events = { onpointerdown: press, onpointerup: release, onpointerleave: release, onpointercancel: release };
  return h(
    "button",
    { type: "button", "aria-label": `Walk ${action}`, oncontextmenu: (event) => event.preventDefault(), ...events },
    sign,
  );
}

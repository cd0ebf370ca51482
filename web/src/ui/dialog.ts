/** Modal dialogs, passing messages, and buttons that call the service. */

import { type Attributes, type Child, h, newId } from "../dom";
import { form } from "./fields";
import { explain, notice } from "./states";

export function dialog(title: string, ...children: Child[]): HTMLDialogElement {
  const heading = h("h2", { id: newId() }, title);
  const element = h("dialog", { "aria-labelledby": heading.id }, h("div", { class: "stack" }, heading, children));
  const open = new AbortController();
  addEventListener("hashchange", () => element.close(), { signal: open.signal });
  element.addEventListener("close", () => {
    open.abort();
    element.remove();
  });
  document.body.append(element);
  element.showModal();
  return element;
}

export interface Question {
  title: string;
  /** Text or fields. */
  body: Child;
  button: string;
  danger?: boolean;
  /** If it throws, the dialog stays open and shows why. If it has been closed meanwhile, a toast does. */
  run(): Promise<unknown>;
}

/** Ask before doing something. */
export function ask({ title, body, button, danger, run }: Question): HTMLDialogElement {
  const submit = async () => {
    await run().catch((error) => {
      if (element.open) throw error;
      toast(explain(error), "bad");
    });
    element.close();
  };
  const element = dialog(
    title,
    form(
      submit,
      body,
      h("button", { class: danger ? "primary danger" : "primary" }, button),
      h("button", { type: "button", autofocus: danger, onclick: () => element.close() }, "Close"),
    ),
  );
  return element;
}

const toasts = h("div", { class: "toasts", "aria-live": "polite" });

/** A message that goes after a while. One with an error or a link stays until it is dismissed or followed. */
export function toast(message: Child, tone: "good" | "bad" = "good"): void {
  const dismiss = () => element.remove();
  const element = notice(
    tone,
    h("div", {}, message),
    h("button", { type: "button", class: "quiet small", "aria-label": "Dismiss", onclick: dismiss }, "✕"),
  );
  if (!toasts.isConnected) document.body.append(toasts);
  toasts.append(element);
  const link = element.querySelector("a");
  link?.addEventListener("click", dismiss);
  if (tone === "good" && !link) setTimeout(dismiss, 6_000);
}

/** A button that runs once at a time, and reports what `run` throws. */
export function actionButton(
  label: Child,
  run: () => Promise<unknown>,
  attributes: Attributes = {},
): HTMLButtonElement {
  const button = h("button", { type: "button", ...attributes }, label);
  button.addEventListener("click", async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    try {
      await run();
    } catch (error) {
      if (!(error instanceof DOMException && error.name === "AbortError")) toast(explain(error), "bad");
    } finally {
      button.ariaBusy = null;
    }
  });
  return button;
}

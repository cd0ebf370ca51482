/** What stands in for content that is on its way, absent or out of reach. */

import { ApiError } from "../api";
import { type Child, fill, h } from "../dom";
import { diagnosticsList } from "./diagnostics";
import { sentence } from "./format";

export function loading(text = "Loading…"): HTMLElement {
  return h("div", { class: "state loading", role: "status" }, h("span", { class: "spinner" }), text);
}

export function emptyState(title: string, text: Child, ...actions: Child[]): HTMLElement {
  return h("div", { class: "state empty" }, h("strong", {}, title), h("p", {}, text), actions);
}

/** An error's diagnostics, or else its message. */
export function explain(error: unknown): HTMLElement {
  if (error instanceof ApiError && error.diagnostics.length) return diagnosticsList(error.diagnostics);
  return h("p", {}, sentence(error instanceof Error ? error.message : String(error)));
}

export function errorState(error: unknown, retry?: () => void): HTMLElement {
  const missing = error instanceof ApiError && error.status === 404;
  return h(
    "div",
    { class: "state failure", role: "alert" },
    h("strong", {}, missing ? "Not found" : "This could not be loaded"),
    explain(error),
    retry && !missing && h("button", { type: "button", onclick: retry }, "Try again"),
  );
}

export function notice(tone: "info" | "good" | "warn" | "bad", ...children: Child[]): HTMLElement {
  return h("div", { class: `notice ${tone}`, role: tone === "bad" ? "alert" : "status" }, children);
}

/** An element that loads its own content, and shows the wait and any error. */
export function later(load: () => Promise<Child>): HTMLElement {
  const host = h("div");
  async function show(): Promise<void> {
    fill(host, loading());
    fill(host, await load().catch((error) => errorState(error, show)));
  }
  void show();
  return host;
}

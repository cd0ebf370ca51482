/** The dialog that runs a job's spec again with a change, and goes on to the new result at the same view. */

import { ApiError, api, newKey } from "../api";
import { type Child, fill, h } from "../dom";
import type { Spec } from "../draft/draft";
import { estimator } from "../draft/estimate";
import { href } from "../router";
import { diagnosticsList } from "../ui/diagnostics";
import { dialog, toast } from "../ui/dialog";
import { form, markFields } from "../ui/fields";
import { count, number } from "../ui/format";
import { explain, notice } from "../ui/states";
import type { Job } from "../wire";
import { followJob } from "./follow";
import { whyWaiting } from "./status";

/** The keys of the viewer's address. */
export type ViewQuery = Record<string, string | null>;

export interface Rerun {
  title: string;
  /** Text or fields. */
  body: HTMLElement;
  /** Null while there is nothing to change. It throws for a field that is wrong. */
  spec(): Spec | null;
  /** What the new result opens at, from what the viewer shows when the job ends. */
  view(shown: ViewQuery): ViewQuery;
  /** Such as "The building was not furnished", and "The job that furnishes the building". */
  failure: string;
  name: string;
  /** Called once the service has the job. */
  onStart?(job: string, spec: Spec): void;
  onFailure?(job: string): void;
}

/** `signal` is the page's. The user may close the dialog and look around while the job runs. */
export function askToRerun(rerun: Rerun, signal: AbortSignal): void {
  const open = new AbortController();
  const fields = h("fieldset", {}, rerun.body);
  const status = h("div", { class: "stack", role: "status" });
  const estimate = estimator(open.signal, (error) => error && fill(status, notice("bad", explain(error))));
  const button = h("button", { class: "primary" }, "Generate");
  let [spec, key] = [null as Spec | null, ""];

  function changed(): void {
    markFields(fields, []);
    fill(status);
    [spec, key] = [null, newKey()];
    try {
      spec = rerun.spec();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      markFields(fields, error.diagnostics);
    }
    button.disabled = estimate.element.hidden = !spec;
    if (spec) estimate.ask({ spec, purpose: "job" });
    else estimate.refuse(null);
  }

  async function submit(): Promise<void> {
    if (!spec || button.hidden) return;
    const sent = spec;
    fields.disabled = true;
    const { id } = await api.post<Job>("/v1/jobs", { body: sent, key }).catch((error) => {
      fields.disabled = false;
      throw error;
    });
    rerun.onStart?.(id, sent);
    estimate.refuse(null);
    button.hidden = estimate.element.hidden = true;
    close.focus();
    const link = () => h("a", { href: href(`/jobs/${id}`) }, "Open the job");
    const show = (job: Job) =>
      fill(status, h("p", { class: "row" }, h("span", { class: "spinner" }), progress(job), link()));
    const ended = await followJob(id, signal, show).catch((error) => {
      if (!signal.aborted) throw error;
    });
    if (!ended) return;
    const shown = Object.fromEntries(new URLSearchParams(location.hash.replace(/^[^?]*/, "")));
    const view = href(`/jobs/${id}/view`, rerun.view(shown));
    if (ended.state !== "succeeded") {
      rerun.onFailure?.(id);
      const message = [`${rerun.failure}, since the job did not succeed. `, link()];
      if (!element.open) return toast(message, "bad");
      const errors = ended.diagnostics.filter(({ severity }) => severity === "error");
      fill(status, notice("bad", h("div", { class: "stack" }, h("p", {}, message), diagnosticsList(errors))));
      [button.hidden, fields.disabled, key] = [false, false, newKey()];
    } else if (element.open) location.hash = view;
    else toast([`${rerun.name} is done. `, h("a", { href: view }, "Show it")]);
  }

  const close = h("button", { type: "button", onclick: () => element.close() }, "Close");
  const element = dialog(rerun.title, form(submit, [fields, estimate.element, status], button, close));
  element.addEventListener("close", () => open.abort());
  fields.addEventListener("input", changed);
  changed();
}

function progress(job: Job): Child {
  const { done, total } = job.shards;
  return whyWaiting(job) || (total ? `${number(done)} of ${count(total, "shard")} done.` : "Planning…");
}

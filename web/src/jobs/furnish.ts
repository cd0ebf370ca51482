/** Runs a job's spec again with one more building furnished, and goes on to the new result at the same view. */

import { api, newKey, path } from "../api";
import { type Child, fill, h } from "../dom";
import type { Spec } from "../draft/draft";
import { estimator } from "../draft/estimate";
import { href } from "../router";
import { dialog, toast } from "../ui/dialog";
import { form } from "../ui/fields";
import { count, number } from "../ui/format";
import { explain, notice } from "../ui/states";
import { explainRefusal, type Interiors, TITLE, type Wish } from "../viewer/furnish";
import type { Job } from "../wire";
import { followJob } from "./follow";
import { whyWaiting } from "./status";

/** `signal` is the page's. The user may close the dialog and look around while the job runs. */
export async function askToFurnish(jobId: string, wish: Wish, signal: AbortSignal): Promise<void> {
  const given = await api.get<Spec & { interiors?: Interiors }>(path`/v1/jobs/${jobId}/spec`, { signal });
  const interiors = wish.interiors(given.interiors);
  if (!interiors) return explainRefusal();
  const [spec, key, open] = [{ ...given, interiors }, newKey(), new AbortController()];
  const status = h("div", { class: "stack", role: "status" });
  const estimate = estimator(open.signal, (error) => error && fill(status, notice("bad", explain(error))));
  const button = h("button", { class: "primary" }, "Generate");

  async function submit(): Promise<void> {
    const { id } = await api.post<Job>("/v1/jobs", { body: spec, key });
    const link = () => h("a", { href: href(`/jobs/${id}`) }, "Open the job");
    button.hidden = estimate.element.hidden = true;
    const show = (job: Job) =>
      fill(status, h("p", { class: "row" }, h("span", { class: "spinner" }), progress(job), link()));
    const ended = await followJob(id, signal, show).catch((error) => {
      if (!signal.aborted) throw error;
    });
    if (!ended) return;
    const view = href(`/jobs/${id}/view`, sameView(wish));
    if (ended.state !== "succeeded") {
      const message = ["The building was not furnished, since the job did not succeed. ", link()];
      if (element.open) fill(status, notice("bad", h("div", {}, message)));
      else toast(message, "bad");
    } else if (element.open) location.hash = view;
    else toast(["The job that furnishes the building is done. ", h("a", { href: view }, "Show it")]);
  }

  const element = dialog(
    TITLE,
    form(
      submit,
      [h("p", {}, "This starts a new job, with the same spec and this building's interior."), estimate.element, status],
      button,
      h("button", { type: "button", onclick: () => element.close() }, "Close"),
    ),
  );
  element.addEventListener("close", () => open.abort());
  estimate.ask({ spec, purpose: "job" });
}

function progress(job: Job): Child {
  const { done, total } = job.shards;
  return whyWaiting(job) || (total ? `${number(done)} of ${count(total, "shard")} done.` : "Planning…");
}

/** The address's view, with the building chosen, and cut open above its ground floor unless the user is on foot. */
function sameView({ building }: Wish): Record<string, string> {
  const query = Object.fromEntries(new URLSearchParams(location.hash.replace(/^[^?]*/, "")));
  return { ...(query.mode !== "walk" && { cut: "0" }), ...query, node: building.id };
}

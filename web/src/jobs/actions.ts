/** What can be done with a job in each state. */

import { api, newKey, path } from "../api";
import { type Child, h } from "../dom";
import { go, href } from "../router";
import { refreshMe } from "../session";
import { actionButton, ask, toast } from "../ui/dialog";
import { field } from "../ui/fields";
import { wholeOrText } from "../ui/typed";
import type { Job } from "../wire";
import { askToDownload } from "./download";

function askToCancel({ id }: Job): void {
  ask({
    title: "Cancel this job?",
    body: h("p", {}, "Shards that are done stay charged. A retry within 7 days builds only the rest."),
    button: "Cancel the job",
    danger: true,
    run: () => api.post(path`/v1/jobs/${id}/cancel`).then(refreshMe),
  });
}

function askToRetry({ id, energy }: Job, onRetry: () => void): void {
  const most = h("input", { name: "max_energy", placeholder: energy.max ?? "No limit", autocomplete: "off" });
  const key = newKey();
  ask({
    title: "Retry this job?",
    body: [
      h(
        "p",
        {},
        "It keeps its spec and its grammars' versions, so a fault in those needs a new job. Shards that are done are not charged again.",
      ),
      field("Most energy", most, "For the whole job, with what it has spent"),
    ],
    button: "Retry the job",
    async run() {
      await api.post(path`/v1/jobs/${id}/retry`, {
        body: { max_energy: most.value.trim() ? wholeOrText(most.value) : null },
        key,
      });
      onRetry();
    },
  });
}

function askToDelete({ id }: Job): void {
  ask({
    title: "Delete this job?",
    body: h("p", {}, "Its result and its links go for good. Its entry in the ledger stays."),
    button: "Delete the job",
    danger: true,
    async run() {
      await api.delete(path`/v1/jobs/${id}`);
      toast("The job is deleted.");
      go("/jobs");
    },
  });
}

export function jobActions(job: Job, onRetry: () => void): Child {
  const button = (label: string, onclick: () => void, kind?: string) =>
    h("button", { type: "button", class: kind, onclick }, label);
  const succeeded = job.state === "succeeded";
  return [
    succeeded && h("a", { class: "button primary", href: href(`/jobs/${job.id}/view`) }, "Open the viewer"),
    succeeded && actionButton("Download", () => askToDownload(job.id)),
    job.ended_at && !succeeded && button("Retry", () => askToRetry(job, onRetry)),
    h("a", { class: "button", href: href("/new", { from: job.id }) }, "Edit as new"),
    succeeded && h("a", { class: "button", href: href("/schedules/new", { from: job.id }) }, "Schedule"),
    job.ended_at
      ? button("Delete", () => askToDelete(job), "danger")
      : button("Cancel", () => askToCancel(job), "danger"),
  ];
}

import { api, path } from "../api";
import { type Child, h } from "../dom";
import { jobActions } from "../jobs/actions";
import { followJob } from "../jobs/follow";
import { shardMap } from "../jobs/map";
import { creditLine, preview } from "../jobs/preview";
import { reportsCard } from "../jobs/reports";
import { sourceLinks } from "../jobs/sources";
import { stateBadge, titleOf, whyWaiting } from "../jobs/status";
import { href, type PageView } from "../router";
import { diagnosticsList } from "../ui/diagnostics";
import { bytes, count, duration, number, time } from "../ui/format";
import { card, facts } from "../ui/layout";
import { livePart } from "../ui/live";
import { meter } from "../ui/meter";
import { explain, notice } from "../ui/states";
import type { Job } from "../wire";

function situation(job: Job): Child {
  const why = whyWaiting(job);
  if (why) return notice("warn", why);
  if (job.state !== "failed") return null;
  return notice(
    "bad",
    job.fault === "service"
      ? "The service failed, through no fault of the spec. A retry may well succeed."
      : "The job failed. The diagnostics say why.",
  );
}

function energyCard({ energy, ended_at, shards }: Job): HTMLElement {
  return card(
    "Energy",
    h("p", { class: "figure" }, h("strong", {}, number(energy.charged)), " charged"),
    facts({
      Estimated: shards.total > 0 && number(energy.estimated),
      Reserved: !ended_at && number(energy.reserved),
      "At most": energy.max !== null && number(energy.max),
    }),
  );
}

function detailsCard(job: Job, links: ReturnType<typeof sourceLinks>): HTMLElement {
  const pins = job.grammars.map((pin) => h("div", {}, links.grammar(pin)));
  return card(
    "Details",
    facts({
      Created: time(job.created_at),
      "Ended after": job.ended_at && duration((Date.parse(job.ended_at) - Date.parse(job.created_at)) / 1_000),
      Expires: job.expires_at && time(job.expires_at),
      Size: job.bytes > 0 && bytes(job.bytes),
      Seed: job.summary.seed,
      Interiors: job.summary.interiors ? "yes" : "no",
      Retries: job.retries > 0 && job.retries,
      Schedule: links.schedule(job),
      Grammars: pins.length > 0 && pins,
      Id: h("code", {}, job.id),
    }),
  );
}

function progressText({ shards, rebuilt }: Job): Child {
  const reasons = Object.entries(rebuilt).map(([why, built]) => `${why} (${number(built)})`);
  return (
    shards.total > 0 && [
      h(
        "p",
        {},
        `${number(shards.done)} of ${count(shards.total, "shard")} done`,
        shards.reused > 0 && `, ${number(shards.reused)} reused for free`,
      ),
      shards.reused > 0 &&
        reasons.length > 0 &&
        h("p", { class: "help" }, `The others are built because: ${reasons.join("; ")}`),
    ]
  );
}

export const jobPage: PageView = async ({ params: { id = "" }, signal, setTitle }) => {
  const first = await api.get<Job>(path`/v1/jobs/${id}`, { signal });
  const [badge, actions, notices, result, side, done] = [
    livePart(),
    livePart("row"),
    livePart(),
    livePart(),
    livePart("stack"),
    livePart(),
  ];
  const [credit, reports, diagnostics] = [livePart(), livePart(), livePart()];
  const progress = meter("Shards done", "progressbar");
  const planned = h("div", { class: "progress" }, done.element, progress.element);
  const map = shardMap(signal);
  const links = sourceLinks(signal, () => draw(shown));
  let shown = first;
  let picture: HTMLElement | undefined;

  function draw(job: Job): void {
    shown = job;
    badge.show(stateBadge(job));
    actions.show(jobActions(job, follow));
    notices.show(situation(job));
    if (job.state === "succeeded" && !picture) {
      picture = preview(id, "The result from above. Open the viewer.");
      result.show(h("a", { class: "result", href: href(`/jobs/${id}/view`) }, picture));
      creditLine(id, signal).then(credit.show);
      reportsCard(job, signal).then(reports.show);
    }
    diagnostics.show(job.diagnostics.length > 0 && card("Diagnostics", diagnosticsList(job.diagnostics)));
    done.show(progressText(job));
    progress.set(job.shards.done, job.shards.total);
    planned.hidden = !job.shards.total;
    side.show(energyCard(job), detailsCard(job, links));
  }

  function follow(): void {
    const onJob = (job: Job) => {
      draw(job);
      return map.update(job);
    };
    const onOutage = (error: Error) => notices.show(notice("warn", explain(error), "This page keeps trying."));
    followJob(id, signal, onJob, onOutage).catch((error) => notices.show(notice("bad", explain(error))));
  }

  setTitle(titleOf(first.summary));
  draw(first);
  follow();
  return [
    h(
      "header",
      { class: "page-head" },
      h("div", { class: "row" }, h("h1", {}, titleOf(first.summary)), h("div", { role: "status" }, badge.element)),
      actions.element,
    ),
    h(
      "div",
      { class: "columns" },
      h(
        "div",
        { class: "stack" },
        notices.element,
        result.element,
        credit.element,
        reports.element,
        diagnostics.element,
        card("Shards", planned, map.element),
      ),
      side.element,
    ),
  ];
};

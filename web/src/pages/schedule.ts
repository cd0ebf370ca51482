import { api, newKey, type Page, path } from "../api";
import { type Child, h } from "../dom";
import { creditLine, preview } from "../jobs/preview";
import { jobLink, titleOf, whyWaiting } from "../jobs/status";
import { go, href, type PageView } from "../router";
import { nameOf, pauseButton, runBadge, scheduleBadge } from "../schedules/status";
import { SEEDINGS } from "../schedules/timing";
import { diagnosticsList, tally } from "../ui/diagnostics";
import { actionButton, ask, toast } from "../ui/dialog";
import { count, number, time } from "../ui/format";
import { card, facts, table } from "../ui/layout";
import { keepLooking, livePart } from "../ui/live";
import { paged } from "../ui/pager";
import { emptyState, explain, notice } from "../ui/states";
import type { Job, Run, Schedule } from "../wire";

function historyTable({ items }: Page<Run>): Child {
  return table(items, [
    {
      title: "Run",
      cell: ({ number, job, job_state }) => (job ? jobLink(`Run ${number}`, job, !job_state) : `Run ${number}`),
    },
    {
      title: "Due",
      cell: ({ due_at, trigger }) => [time(due_at), trigger === "request" && h("div", { class: "help" }, "on request")],
    },
    {
      title: "State",
      cell: (run) => [
        runBadge(run),
        run.error && h("div", { class: "help name-cell" }, run.error.message, tally(run.error)),
      ],
    },
    { title: "Seed", minor: true, end: true, cell: ({ seed }) => seed ?? "–" },
    { title: "Energy", end: true, cell: ({ energy }) => (energy === null ? "–" : number(energy)) },
  ]);
}

function latestCard({ latest }: Schedule, address: string, signal: AbortSignal): HTMLElement {
  if (!latest)
    return card("Latest result", emptyState("No result yet", "The first run that succeeds will be shown here."));
  const view = href(`/jobs/${latest.job}/view`);
  const credit = livePart();
  creditLine(latest.job, signal).then(credit.show);
  return card(
    "Latest result",
    h("a", { class: "result", href: view }, preview(latest.job, "The result from above. Open the viewer.")),
    credit.element,
    facts({
      From: [
        h("a", { href: href(`/jobs/${latest.job}`) }, `Run ${latest.run}`),
        ", since ",
        time(latest.since),
        latest.rolled_back && " (rolled back)",
      ],
      Address: [
        h("code", {}, `${location.origin}${address}/latest/files/tileset.json`),
        h("div", { class: "help" }, "It always serves the latest result, to requests with your token."),
      ],
    }),
  );
}

function detailsCard({ summary, cron, timezone, seed, keep, upcoming }: Schedule): HTMLElement {
  return card(
    "Details",
    facts({
      Spec: titleOf(summary),
      When: h("code", {}, cron),
      "Time zone": timezone,
      Seed: SEEDINGS[seed],
      Keeps: count(keep, "result"),
      "Next runs": upcoming.length
        ? [upcoming.map((due) => h("div", {}, time(due))), h("div", { class: "help" }, "in your own time zone")]
        : "None while it is paused",
    }),
  );
}

function trouble({ error, failures }: Schedule): Child {
  const lead = failures
    ? `The last ${failures === 1 ? "run" : count(failures, "run")} failed.`
    : "The schedule cannot run.";
  return error && notice("bad", h("div", { class: "stack" }, lead, diagnosticsList([error])));
}

function holdUp(job: Job | null): Child {
  const why = job && whyWaiting(job);
  return (
    why && notice("warn", jobLink(`Run ${job.run}`, job.id, false), " waits, and no other starts meanwhile. ", why)
  );
}

function specCard(spec: unknown): HTMLElement {
  return card("Spec", h("div", { class: "spec-text" }, h("pre", { tabindex: 0 }, JSON.stringify(spec, null, 2))));
}

/** All that the page shows but for the history. The spec is read only when its version is new. */
async function look(address: string, signal: AbortSignal, earlier?: { schedule: Schedule; spec: unknown }) {
  const schedule = await api.get<Schedule>(address, { signal });
  const [spec, running] = await Promise.all([
    earlier?.schedule.version === schedule.version ? earlier.spec : api.get<unknown>(`${address}/spec`, { signal }),
    schedule.running ? api.get<Job>(path`/v1/jobs/${schedule.running}`, { signal }) : null,
  ]);
  // The job was read later, and the badge must agree with why it waits.
  if (running && !running.ended_at) schedule.running_state = running.state;
  return { schedule, spec, running };
}

function askToDelete(address: string): void {
  ask({
    title: "Delete this schedule?",
    body: h("p", {}, "Its address and its links end. The results that it kept become ordinary jobs."),
    button: "Delete the schedule",
    danger: true,
    async run() {
      await api.delete(address);
      toast("The schedule is deleted.");
      go("/schedules");
    },
  });
}

export const schedulePage: PageView = async ({ params: { id = "" }, signal, setTitle }) => {
  const address = path`/v1/schedules/${id}`;
  let seen = await look(address, signal);
  const [heading, source] = [h("h1"), livePart()];
  const [badge, actions, notices, latest, details] = [
    livePart(),
    livePart("row"),
    livePart("stack"),
    livePart(),
    livePart(),
  ];
  const history = paged({
    load: (cursor) => api.get<Page<Run>>(`${address}/runs`, { query: { cursor, limit: 10 }, signal }),
    show: historyTable,
    empty: () => emptyState("No runs yet", "Each run will be listed here, whether it fell due or was asked for."),
  });
  let runKey = newKey();
  let pictured: string | undefined;
  let newest = 0;

  async function runNow(): Promise<void> {
    await api.post(`${address}/runs`, { key: runKey });
    runKey = newKey();
    await refresh();
  }

  function draw(): void {
    const { schedule, spec, running } = seen;
    setTitle(nameOf(schedule));
    if (heading.textContent !== nameOf(schedule)) heading.textContent = nameOf(schedule);
    badge.show(scheduleBadge(schedule));
    actions.show(
      actionButton("Run now", runNow, { class: "primary" }),
      pauseButton(schedule, refresh),
      h("button", { type: "button", onclick: () => go(`/schedules/${id}/edit`) }, "Edit"),
      h("button", { type: "button", class: "danger", onclick: () => askToDelete(address) }, "Delete"),
    );
    notices.show(holdUp(running), trouble(schedule));
    // Making the card asks for its picture again.
    if (pictured !== JSON.stringify(schedule.latest)) latest.show(latestCard(schedule, address, signal));
    pictured = JSON.stringify(schedule.latest);
    details.show(detailsCard(schedule));
    source.show(specCard(spec));
  }

  async function refresh(): Promise<void> {
    const request = ++newest;
    try {
      const found = await look(address, signal, seen);
      if (request !== newest) return;
      seen = found;
      draw();
      await history.refresh();
    } catch (error) {
      if (request === newest) notices.show(notice("warn", explain(error)));
    }
  }

  draw();
  void keepLooking(() => 1_500, signal, refresh);
  return [
    h(
      "header",
      { class: "page-head" },
      h("div", { class: "row" }, heading, h("div", { role: "status" }, badge.element)),
      actions.element,
    ),
    h(
      "div",
      { class: "columns" },
      h("div", { class: "stack" }, notices.element, latest.element, card("History", history.element), source.element),
      details.element,
    ),
  ];
};

import { api, type Page } from "../api";
import { type Child, h } from "../dom";
import { preview } from "../jobs/preview";
import { stateBadge, titleOf } from "../jobs/status";
import { href, type PageView, remember } from "../router";
import { field, select } from "../ui/fields";
import { bytes, count, number, time } from "../ui/format";
import { pageHead } from "../ui/layout";
import { afterPause, keepLooking } from "../ui/live";
import { meter } from "../ui/meter";
import { paged } from "../ui/pager";
import { emptyState } from "../ui/states";
import type { ListedJob } from "../wire";

const PER_PAGE = 12;
const STATES = {
  "": "Any",
  active: "Under way",
  waiting_for_energy: "Waiting for energy",
  succeeded: "Succeeded",
  failed: "Failed",
  cancelled: "Cancelled",
};
const ACTIVE = ["queued", "planning", "running", "waiting_for_energy", "finishing"];

function standIn({ shards, ended_at }: ListedJob): HTMLElement {
  if (ended_at) return h("div", { class: "preview" }, "No result");
  if (!shards.total) return h("div", { class: "preview" }, "Not planned yet");
  const progress = meter("Shards done", "progressbar");
  progress.set(shards.done, shards.total);
  return h("div", { class: "preview" }, progress.element, `${number(shards.done)} of ${count(shards.total, "shard")}`);
}

function jobCard(job: ListedJob, picture: HTMLElement): Child {
  const title = titleOf(job.summary);
  const notes = [
    `${number(job.energy.charged)} energy`,
    job.state === "succeeded" && bytes(job.bytes),
    job.run !== null && `run ${job.run}`,
    `seed ${job.summary.seed}`,
  ];
  return h(
    "a",
    { class: "card job-card", href: href(`/jobs/${job.id}`) },
    picture,
    h(
      "div",
      {},
      h("strong", { title }, title),
      h("span", { class: "help" }, notes.filter(Boolean).join(" · ")),
      h("div", { class: "row help" }, stateBadge(job), time(job.created_at)),
    ),
  );
}

/** The start of a day in the reader's zone. */
function midnight(day: string, later = 0): string | null {
  const moment = new Date(`${day}T00:00`);
  moment.setDate(moment.getDate() + later);
  return moment.toJSON();
}

export const jobsPage: PageView = ({ query, signal }) => {
  const state = select({}, STATES, query.get("state") ?? "");
  const goal = h("input", { type: "search", value: query.get("goal"), placeholder: "Its whole name" });
  const [from, to] = [
    h("input", { type: "date", value: query.get("from") }),
    h("input", { type: "date", value: query.get("to") }),
  ];
  const filters = () => ({ state: state.value, goal: goal.value.trim(), from: from.value, to: to.value });
  // Kept across refreshes, or each would blink.
  let pictures = new Map<string, HTMLElement>();
  let busy = false;

  const list = paged({
    load(cursor) {
      const wanted = { state: state.value === "active" ? ACTIVE : state.value, goal: goal.value.trim() };
      const days = { since: from.value && midnight(from.value), before: to.value && midnight(to.value, 1) };
      return api.get<Page<ListedJob>>("/v1/jobs", { query: { ...wanted, ...days, cursor, limit: PER_PAGE }, signal });
    },
    show({ items }) {
      busy = items.some((job) => !job.ended_at);
      pictures = new Map(
        items.filter((job) => job.state === "succeeded").map(({ id }) => [id, pictures.get(id) ?? preview(id)]),
      );
      if (!items.length) return emptyState("None of these jobs match", "Older ones may: go on to the next page.");
      return h(
        "ul",
        { class: "job-cards" },
        items.map((job) => h("li", {}, jobCard(job, pictures.get(job.id) ?? standIn(job)))),
      );
    },
    empty: () =>
      Object.values(filters()).some(Boolean)
        ? emptyState(
            "No jobs match",
            "Try fewer filters.",
            h("a", { class: "button", href: "#/jobs" }, "Show all jobs"),
          )
        : emptyState(
            "No jobs yet",
            "A job turns a spec into a city, an object or a real town.",
            h("a", { class: "button", href: "#/new" }, "Start your first job"),
          ),
  });
  void keepLooking(() => (busy ? 1_500 : 6_000), signal, list.refresh);

  const restart = afterPause(signal, list.restart);
  const oninput = (event: Event) => {
    remember("/jobs", filters());
    restart(event.target === state ? 0 : 300);
  };
  return [
    pageHead("Jobs", null, h("a", { class: "button primary", href: "#/new" }, "New job")),
    h(
      "search",
      { class: "job-filters", oninput },
      field("State", state),
      field("Goal", goal),
      field("From", from),
      field("To", to),
    ),
    list.element,
  ];
};

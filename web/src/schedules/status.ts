import { api, path } from "../api";
import { h } from "../dom";
import { titleOf } from "../jobs/status";
import { actionButton } from "../ui/dialog";
import type { Schedule } from "../wire";

export function nameOf({ name, summary }: Schedule): string {
  return name.trim() || titleOf(summary);
}

export function scheduleBadge({ paused, running, error }: Schedule): HTMLElement {
  const [label, tone] = paused
    ? ["Paused", ""]
    : running
      ? ["Running", "info"]
      : error
        ? ["Failing", "bad"]
        : ["Active", "good"];
  return h("span", { class: `badge ${tone}` }, label);
}

export function pauseButton({ id, paused }: Schedule, onChange: () => Promise<void>, kind?: string): HTMLElement {
  const run = () => api.post(path`/v1/schedules/${id}/${paused ? "resume" : "pause"}`).then(onChange);
  return actionButton(paused ? "Resume" : "Pause", run, { class: kind, "data-key": `pause ${id}` });
}

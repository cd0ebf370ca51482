/** The account's energy, kept up to date for as long as the console is in sight. */

import { fill, h } from "../dom";
import { me, refreshMe, sessionEvents } from "../session";
import { duration, number } from "../ui/format";
import { keepLooking } from "../ui/live";
import { meter } from "../ui/meter";
import type { Energy } from "../wire";

const BUSY_MS = 1_500;
const IDLE_MS = 5_000;

export function refillText({ refill_per_hour, seconds_until_full }: Energy): string {
  if (!refill_per_hour) return "No refill";
  const rate = `+${number(refill_per_hour)}/h`;
  return seconds_until_full ? `${rate} · full in ${duration(seconds_until_full)}` : `${rate} · full`;
}

export function gauge(): HTMLElement {
  const amount = h("span");
  const refill = h("span", { class: "muted" });
  const level = meter("Energy", "meter");

  function draw(): void {
    const { energy } = me();
    const { available, reserved, capacity } = energy;
    fill(amount, h("strong", {}, number(available)), h("span", { class: "muted" }, ` / ${number(capacity)} energy`));
    fill(refill, refillText(energy));
    level.set(available, Math.max(capacity, available + reserved), reserved);
  }

  async function look(): Promise<void> {
    if (!document.hidden) await refreshMe().catch(() => fill(refill, "No answer from the service"));
  }

  sessionEvents.addEventListener("change", draw);
  document.addEventListener("visibilitychange", look);
  draw();
  void keepLooking(() => (me().energy.reserved ? BUSY_MS : IDLE_MS), new AbortController().signal, look);
  return h("div", { class: "gauge" }, amount, refill, level.element);
}

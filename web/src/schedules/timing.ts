/** The fields of a schedule, apart from its spec. */

import { type Child, h } from "../dom";
import { field, select } from "../ui/fields";
import { wholeOrText } from "../ui/typed";
import type { Schedule } from "../wire";

export type Timing = Pick<Schedule, "name" | "cron" | "timezone" | "seed"> & { keep: number | string };

export const SEEDINGS = { fixed: "The spec's, every time", new: "A new one each run" };
const EXAMPLES = {
  "@hourly": "Every hour",
  "30 2 * * *": "Every night at 2:30",
  "0 6 * * MON-FRI": "Weekdays at 6:00",
  "@weekly": "Every Sunday",
  "@monthly": "Every month",
};

/** Fields that change `timing` in place. */
export function timingFields(timing: Timing, onChange?: () => void): Child {
  const text = (name: keyof Timing, list?: string) =>
    h("input", { name, value: timing[name], list, autocomplete: "off" });
  const [name, cron, timezone, keep] = [text("name"), text("cron", "crons"), text("timezone", "zones"), text("keep")];
  // It has no name, since the spec's seed has that key.
  const seed = select({}, SEEDINGS, timing.seed);
  const oninput = () => {
    Object.assign(timing, {
      name: name.value,
      cron: cron.value,
      timezone: timezone.value.trim(),
      seed: seed.value,
      keep: wholeOrText(keep.value),
    });
    onChange?.();
  };
  return h(
    "div",
    { class: "stack", oninput },
    field("Name", name, "A note of what it is for"),
    h(
      "div",
      { class: "fields" },
      field("When", cron, "Cron: minute, hour, day, month, weekday"),
      field("Time zone", timezone),
    ),
    h("div", { class: "fields" }, field("Seeding", seed), field("Results to keep", keep)),
    h(
      "datalist",
      { id: "crons" },
      Object.entries(EXAMPLES).map(([value, label]) => h("option", { value, label })),
    ),
    h(
      "datalist",
      { id: "zones" },
      Intl.supportedValuesOf("timeZone").map((value) => h("option", { value })),
    ),
  );
}

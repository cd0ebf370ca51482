import { sendOnce } from "../draft/draft";
import { specPage } from "../draft/form";
import { go, type PageView } from "../router";
import { type Timing, timingFields } from "../schedules/timing";
import { card } from "../ui/layout";
import type { Schedule } from "../wire";

const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
const timing: Timing = { name: "", cron: "30 2 * * *", timezone: timeZone, seed: "fixed", keep: 3 };

export const newSchedulePage: PageView = (visit) =>
  specPage(visit, {
    address: "/schedules/new",
    title: "New schedule",
    button: "Create schedule",
    before: card("Schedule", timingFields(timing)),
    async submit(spec) {
      const schedule = await sendOnce<Schedule>("/v1/schedules", { ...timing, spec });
      timing.name = "";
      if (!visit.signal.aborted) go(`/schedules/${schedule.id}`);
    },
  });

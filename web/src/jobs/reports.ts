/** The sums that a job's rules reported. Only its manifest has them, so a very large one's are not shown. */

import { api, path } from "../api";
import type { Child } from "../dom";
import { number } from "../ui/format";
import { card, table } from "../ui/layout";
import type { Job } from "../wire";

const MOST_SHARDS = 1_000;

interface Manifest {
  reports?: Record<string, { sum: number; count: number }>;
}

export async function reportsCard({ id, shards }: Job, signal: AbortSignal): Promise<Child> {
  if (shards.total > MOST_SHARDS) return null;
  const manifest = await api.get<Manifest>(path`/v1/jobs/${id}/files/manifest.json`, { signal }).catch(() => null);
  const reports = Object.entries(manifest?.reports ?? {});
  return (
    reports.length > 0 &&
    card(
      "Reports",
      table(reports, [
        { title: "Name", cell: ([name]) => name },
        { title: "Sum", cell: ([, { sum }]) => number(sum), end: true },
        { title: "Shapes", cell: ([, { count }]) => number(count), end: true },
      ]),
    )
  );
}

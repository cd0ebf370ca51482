import { ApiError, api, path } from "../api";
import { sleep } from "../dom";
import { refreshMe } from "../session";
import type { Job } from "../wire";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 1_000;

/**
 * Call `onJob` with each look at a job, and return the job once it has ended. Outages go to `onOutage` and are waited
 * out. It asks again and again, since a browser opens only six streams to one host for all its tabs.
 */
export async function followJob(
  id: string,
  signal: AbortSignal,
  onJob: (job: Job) => unknown,
  onOutage?: (error: ApiError) => void,
): Promise<Job> {
  let charged = 0;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(1.2 * pause, LONGEST_PAUSE_MS)) {
    try {
      const job = await api.get<Job>(path`/v1/jobs/${id}`, { signal });
      if (job.energy.charged !== charged) await refreshMe();
      charged = job.energy.charged;
      signal.throwIfAborted();
      await onJob(job);
      if (job.ended_at) return job;
    } catch (error) {
      if (!(error instanceof ApiError && (error.status === 0 || error.status >= 500))) throw error;
      onOutage?.(error);
    }
    await sleep(pause, signal);
  }
}

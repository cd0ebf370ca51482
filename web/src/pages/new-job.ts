import { draft, saveDraft, sendOnce } from "../draft/draft";
import { specPage } from "../draft/form";
import { go, type PageView } from "../router";
import type { Job } from "../wire";

export const newJobPage: PageView = (visit) =>
  specPage(visit, {
    address: "/new",
    title: "New job",
    button: "Generate",
    async submit(spec) {
      const job = await sendOnce<Job>("/v1/jobs", spec);
      draft().job = job.id;
      saveDraft();
      if (!visit.signal.aborted) go(`/jobs/${job.id}`);
    },
  });

import "../jobs/jobs.css";
import { ApiError, api, path } from "../api";
import { h } from "../dom";
import { attachToDraft } from "../jobs/attach";
import { askToDownload } from "../jobs/download";
import { jobEditor } from "../jobs/editor";
import { askToFurnish } from "../jobs/furnish";
import { titleOf } from "../jobs/status";
import { href, type PageView } from "../router";
import type { Job } from "../wire";

export const jobViewPage: PageView = async ({ params: { id = "" }, signal, setTitle }) => {
  const address = path`/v1/jobs/${id}`;
  const [job, { mountViewer }] = await Promise.all([api.get<Job>(address, { signal }), import("../viewer")]);
  if (job.state !== "succeeded")
    throw new ApiError(409, "a job can be viewed once it has succeeded, and this one has not");
  setTitle(titleOf(job.summary));
  const editor = jobEditor(job, signal);
  const room = h("div", { class: "viewer-room" });
  // The viewer measures its host, which is in the document only once this has returned.
  setTimeout(() => {
    if (signal.aborted) return;
    const viewer = mountViewer(room, {
      files: `${address}/files/`,
      nodes: `${address}/nodes`,
      panel: innerWidth >= 900,
      address: true,
      onAttach: (attachment) => attachToDraft(id, attachment),
      onFurnish: async (wish) => askToFurnish(await editor.spec(), wish, signal),
      onDownload: (building) => askToDownload(id, building),
      editor,
    });
    signal.addEventListener("abort", () => viewer.dispose());
  });
  return [
    h(
      "header",
      { class: "viewer-head" },
      h("a", { href: href(`/jobs/${id}`) }, "← Back to the job"),
      h("h1", {}, titleOf(job.summary)),
      job.summary.kind !== "object" &&
        h("a", { class: "end", href: href("/new", { from: id, show: "plan" }) }, "Draw zones"),
    ),
    room,
  ];
};

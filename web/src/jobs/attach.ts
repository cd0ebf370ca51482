import { h } from "../dom";
import { attachmentRow } from "../draft/draft";
import { draftStore } from "../draft/store";
import type { Attachment } from "../tree";
import { toast } from "../ui/dialog";

/** Add an attachment to the draft, which first takes the job's spec unless it has come from that job. */
export async function attachToDraft(job: string, attachment: Attachment): Promise<void> {
  const store = draftStore();
  if (store.draft.job !== job) await store.startFromJob(job);
  store.draft.attach.push(attachmentRow(attachment));
  store.save();
  toast([
    `The attachment to ${attachment.node ?? "this node"} is in your draft. `,
    h("a", { href: "#/new" }, "Open the draft"),
  ]);
}

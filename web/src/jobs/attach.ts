import { h } from "../dom";
import { attachmentRow, draft, saveDraft, startFromJob } from "../draft/draft";
import type { Attachment } from "../tree";
import { toast } from "../ui/dialog";

/** Add an attachment to the draft, which first takes the job's spec unless it has come from that job. */
export async function attachToDraft(job: string, attachment: Attachment): Promise<void> {
  if (draft().job !== job) await startFromJob(job);
  draft().attach.push(attachmentRow(attachment));
  saveDraft();
  toast([`The attachment to ${attachment.node} is in your draft. `, h("a", { href: "#/new" }, "Open the draft")]);
}

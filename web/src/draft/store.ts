/** Where a draft is kept, for as long as the tab. New job and New schedule share one, and each schedule has its own. */

import { api, newKey, path } from "../api";
import { keptInTab } from "../kept";
import { type Draft, draftOf, fingerprint, type Spec } from "./draft";
import { uploadEvents } from "./source-files";

export function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

export class DraftStore {
  draft: Draft;
  /** The draft whose place this one took, if that was more than a blank one. */
  replaced: Draft | null = null;
  private readonly slot;

  constructor(name: string) {
    this.slot = keptInTab<Draft>(name);
    this.draft = this.slot.read() ?? draftOf();
    uploadEvents.addEventListener("end", () => this.save());
  }

  save(): void {
    const what = this.draft.timing ? "Changes to a schedule" : "The form of a new job";
    this.slot.write(this.draft, fingerprint(this.draft) !== this.draft.settled && what);
  }

  replace(next: Draft): void {
    this.replaced = isSame(this.draft, draftOf()) || isSame(this.draft, next) ? null : this.draft;
    this.draft = next;
    this.save();
  }

  clear(): void {
    this.replace(draftOf());
    this.replaced = null;
  }

  async startFromJob(job: string, signal?: AbortSignal): Promise<void> {
    this.replace(draftOf(await api.get<Spec>(path`/v1/jobs/${job}/spec`, { signal }), job));
  }

  /** Send a request made from the draft. Until one is answered, the same request has the same key, even after a reload. */
  async sendOnce<Answer>(address: string, body: unknown): Promise<Answer> {
    const request = JSON.stringify([address, body]);
    const sender = this.draft;
    const settled = fingerprint(sender);
    if (sender.sent?.request !== request) sender.sent = { request, key: newKey() };
    this.save();
    const answer = await api.post<Answer>(address, { body, key: sender.sent.key });
    sender.sent = undefined;
    sender.settled = settled;
    this.replaced = null;
    this.save();
    return answer;
  }
}

const stores = new Map<string, DraftStore>();

/** That of the changes to a schedule, or else the shared one. */
export function draftStore(schedule?: string): DraftStore {
  const name = schedule ? `spec.2.${schedule}` : "spec.2";
  const store = stores.get(name) ?? new DraftStore(name);
  stores.set(name, store);
  return store;
}

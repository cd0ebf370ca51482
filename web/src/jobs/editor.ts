/** Runs a job's spec again with other edits. */

import { api, path } from "../api";
import { fingerprint, type Spec } from "../draft/draft";
import { draftStore } from "../draft/store";
import { isAlike } from "../edits/edit";
import type { Editor } from "../viewer/editing";
import type { Job } from "../wire";
import { askToRerun, type Rerun } from "./rerun";

/** A job, with its spec. */
interface Version {
  id: string;
  spec: Spec;
}

/** The draft of a job that is edited gets the edits too, or the next job from the form would lose them. */
function moveDraft(from: Version, to: Version): void {
  const store = draftStore();
  const { draft } = store;
  if (draft.job !== from.id || !isAlike(draft.spec.edit ?? [], from.spec.edit ?? [])) return;
  const wasSettled = draft.settled === fingerprint(draft);
  draft.job = to.id;
  draft.spec.edit = structuredClone(to.spec.edit);
  if (wasSettled) draft.settled = fingerprint(draft);
  store.save();
}

/** A change that is made while the job of another is under way builds on that one, so that neither is lost. */
export function jobEditor(job: Job, signal: AbortSignal): Editor & { spec(): Promise<Spec> } {
  let own: Spec | undefined;
  let started: Version[] = [];

  async function spec(): Promise<Spec> {
    own ??= await api.get<Spec>(path`/v1/jobs/${job.id}/spec`, { signal });
    return started.at(-1)?.spec ?? own;
  }

  function setStarted(next: Version[]): void {
    const first = { id: job.id, spec: own ?? {} };
    moveDraft(started.at(-1) ?? first, next.at(-1) ?? first);
    started = next;
  }

  return {
    spec,
    async read() {
      const { edit = [] } = await spec();
      // The job's warnings go by the places in its own list.
      const diagnostics = job.diagnostics.map((found) => {
        const renumbered = (_: string, place: string) => `edit.${edit.indexOf(own?.edit?.[Number(place)] ?? {})}`;
        return { ...found, key: found.key.replace(/^edit\.(\d+)/, renumbered) };
      });
      return { edits: edit, diagnostics };
    },
    async propose({ title, fields, read }) {
      const given = await spec();
      const rerun: Rerun = {
        title,
        body: fields,
        spec() {
          const edit = read()?.edits;
          return edit ? { ...given, edit } : null;
        },
        view: (shown) => ({ ...shown, node: read()?.chosen ?? null }),
        failure: "The change was not made",
        name: "The job with your change",
        onStart: (id, sent) => setStarted([...started, { id, spec: sent }]),
        onFailure: (id) => setStarted(started.filter((other) => other.id !== id)),
      };
      askToRerun(rerun, signal);
    },
  };
}

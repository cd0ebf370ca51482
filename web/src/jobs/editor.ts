/** Runs a job's spec again with other edits. */

import { api, path } from "../api";
import type { Spec } from "../draft/draft";
import type { Editor } from "../viewer/editing";
import type { Job } from "../wire";
import { askToRerun, type Rerun } from "./rerun";

/** A change that is made while the job of another is under way builds on that one, so that neither is lost. */
export function jobEditor(job: Job, signal: AbortSignal): Editor & { spec(): Promise<Spec> } {
  let own: Spec | undefined;
  let started: Spec[] = [];

  async function spec(): Promise<Spec> {
    own ??= await api.get<Spec>(path`/v1/jobs/${job.id}/spec`, { signal });
    return started.at(-1) ?? own;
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
        onStart: (sent) => started.push(sent),
        onFailure(sent) {
          started = started.filter((other) => other !== sent);
        },
      };
      askToRerun(rerun, signal);
    },
  };
}

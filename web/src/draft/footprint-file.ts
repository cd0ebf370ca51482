/** The field that uploads a spec's footprints. An upload goes on while the user is at another kind or page. */

import { type Child, fill, h } from "../dom";
import { field } from "../ui/fields";
import { explain, notice } from "../ui/states";
import { upload } from "../uploads";
import { announce, write } from "./controls";
import type { Spec } from "./draft";

interface Sending {
  name: string;
  stop: AbortController;
  /** Why it failed, or null. */
  outcome: Promise<unknown>;
}

const sendings = new WeakMap<Spec, Sending>();

/** Fires "end" when an upload has succeeded or failed. */
export const uploadEvents = new EventTarget();

export function isUploading(spec: Spec): boolean {
  return sendings.has(spec);
}

function send(spec: Spec, file: File): void {
  sendings.get(spec)?.stop.abort();
  // The earlier file goes now, so that no job is made from it while this one is on its way.
  delete spec.files?.[spec.footprints?.path ?? ""];
  write(spec, "footprints.path", undefined);
  const stop = new AbortController();
  const take = (hash: string) => {
    stop.signal.throwIfAborted();
    spec.files = { ...spec.files, [file.name]: hash };
    write(spec, "footprints.path", file.name);
    return null;
  };
  const end = () => {
    if (stop.signal.aborted) return;
    sendings.delete(spec);
    uploadEvents.dispatchEvent(new Event("end"));
  };
  const outcome = upload(file, stop.signal)
    .then(take)
    .catch((error) => error)
    .finally(end);
  sendings.set(spec, { name: file.name, stop, outcome });
}

export function footprintFile(spec: Spec): Child {
  const status = h("div", { role: "status", class: "small" });
  const accept = ".geojson,.json,.gpkg,.fgb,.zip";
  const chooser = h("input", { type: "file", name: "footprints.path", accept, onchange });

  function onchange(): void {
    const file = chooser.files?.[0];
    if (!file) return;
    send(spec, file);
    announce(chooser);
    void report();
  }

  async function report(): Promise<void> {
    const sending = sendings.get(spec);
    if (sending)
      fill(status, h("span", { class: "row" }, h("span", { class: "spinner" }), `Uploading ${sending.name}…`));
    const failure = await sending?.outcome;
    if (sending?.stop.signal.aborted) return;
    if (failure) chooser.value = "";
    const path = spec.footprints?.path;
    fill(status, failure ? notice("bad", explain(failure)) : path && ["Uploaded: ", h("strong", {}, path)]);
  }

  void report();
  return [field("File", chooser, "GeoJSON, a GeoPackage, FlatGeobuf or a zipped Shapefile"), status];
}

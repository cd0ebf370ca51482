/** The uploads that a spec's tables name. An upload goes on while the user is at another kind or page. */

import { upload } from "../uploads";
import { write } from "./controls";
import type { Spec } from "./draft";
import { belongsTo, mainFile } from "./side-files";

/** The tables that have a `path`. */
export const FILE_TABLES = ["footprints", "osm", "terrain", "zoning"] as const;
export type FileTable = (typeof FILE_TABLES)[number];

interface Sending {
  /** What is on its way. */
  names: string[];
  stop: AbortController;
  ended: Promise<void>;
  /** Why the last upload failed, which the user may come back to from another page. */
  failure?: unknown;
}

const sendings = new WeakMap<Spec, Partial<Record<FileTable, Sending>>>();

/** Fires "end" when an upload has succeeded or failed. */
export const uploadEvents = new EventTarget();

export function sendingOf(spec: Spec, table: FileTable): Sending {
  const all = sendings.get(spec) ?? {};
  sendings.set(spec, all);
  all[table] ??= { names: [], stop: new AbortController(), ended: Promise.resolve() };
  return all[table];
}

export function isUploading(spec: Spec, table: FileTable): boolean {
  return sendingOf(spec, table).names.length > 0;
}

export function pathsOf(spec: Spec, table: FileTable): string[] {
  return [spec[table]?.path ?? []].flat();
}

/** A spec's table of uploads, less the files that some of its tables name, and their side files. */
export function filesWithout(spec: Spec, tables: readonly FileTable[]): Spec["files"] {
  const paths = tables.flatMap((table) => pathsOf(spec, table));
  const isKept = ([name]: [string, string]) => !paths.some((path) => belongsTo(path, name));
  return spec.files && Object.fromEntries(Object.entries(spec.files).filter(isKept));
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Lists uploads under their own names, since a .hgt file's says where it lies: in a folder, if one is taken. */
function list(spec: Spec, table: FileTable, hashes: [string, string][]): string {
  const isTaken = (folder: string) => hashes.some(([name]) => Object.hasOwn(spec.files ?? {}, folder + name));
  let folder = "";
  for (let number = 2; isTaken(folder); number++) folder = `${table}-${number}/`;
  spec.files = { ...spec.files, ...Object.fromEntries(hashes.map(([name, hash]) => [folder + name, hash])) };
  return folder;
}

/** Runs an upload once the table's earlier ones have ended. */
function queue(spec: Spec, table: FileTable, name: string, run: (signal: AbortSignal) => Promise<void>): void {
  const sending = sendingOf(spec, table);
  const { signal } = sending.stop;
  const end = (failure: unknown) => {
    if (signal.aborted) return;
    sending.failure ??= failure;
    sending.names.shift();
    uploadEvents.dispatchEvent(new Event("end"));
  };
  sending.names.push(name);
  sending.ended = sending.ended.then(() => run(signal)).then(end, end);
}

export function removeFile(spec: Spec, table: FileTable): void {
  sendingOf(spec, table).stop.abort();
  delete sendings.get(spec)?.[table];
  spec.files = filesWithout(spec, [table]);
  write(spec, `${table}.path`, undefined);
}

/** Looks at a file that has arrived, before the spec names it. */
export type OnUpload = (file: File, hash: string) => Promise<void>;

/** Puts a file and its side files in the place of the table's earlier one. */
export function replaceFile(spec: Spec, table: FileTable, chosen: File[], onUpload?: OnUpload): void {
  // The earlier file goes now, so that no job is made from it while this one is on its way.
  removeFile(spec, table);
  const names = chosen.map(({ name }) => name);
  const main = mainFile(names);
  queue(spec, table, main ?? names.join(", "), async (signal) => {
    if (main === undefined) throw new Error("choose one file with its side files, or a zip");
    const hashes: [string, string][] = [];
    for (const file of chosen.filter(({ name }) => belongsTo(main, name))) {
      const hash = await upload(file, signal);
      await onUpload?.(file, hash);
      hashes.push([file.name, hash]);
    }
    signal.throwIfAborted();
    write(spec, `${table}.path`, list(spec, table, hashes) + main);
  });
}

/** Adds files after those that the terrain has. One that is chosen again keeps its place. */
export function addTerrain(spec: Spec, chosen: File[]): void {
  sendingOf(spec, "terrain").failure = undefined;
  for (const file of chosen) {
    queue(spec, "terrain", file.name, async (signal) => {
      const earlier = () => pathsOf(spec, "terrain").find((path) => fileName(path) === file.name);
      const hash = await upload(file, signal).catch((error) => {
        // No job may be made from what the file held before it was edited.
        removeTerrain(spec, earlier());
        throw error;
      });
      const path = earlier();
      if (path) spec.files = { ...spec.files, [path]: hash };
      else setTerrain(spec, [...pathsOf(spec, "terrain"), list(spec, "terrain", [[file.name, hash]]) + file.name]);
    });
  }
}

export function removeTerrain(spec: Spec, path: string | undefined): void {
  if (path === undefined) return;
  const others = pathsOf(spec, "terrain").filter((other) => other !== path);
  delete spec.files?.[path];
  setTerrain(spec, others);
}

export function setTerrain(spec: Spec, paths: string[]): void {
  if (paths.length) write(spec, "terrain.path", paths.length === 1 ? paths[0] : paths);
  else delete spec.terrain?.path;
}

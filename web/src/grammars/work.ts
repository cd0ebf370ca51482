// The grammar in the editor: what the service has of it, and what the user has made of that.

import { ApiError, api, path, send, withQuery } from "../api";
import { remember, type Visit } from "../router";
import type { SavedGrammar, StoredGrammar, Template } from "../wire";
import { normalized } from "./code/editor";
import { type Content, DraftSlot, isSame } from "./drafts";
import example from "./example.py?raw";
import { ownName, pageOf, routeOf, shortName } from "./names";

/** Fires "change" when its content changes, and when it is saved. */
export class Work extends EventTarget {
  content: Content;
  /** The version that saving replaces. */
  base: number;
  /** Whether the browser could keep the last draft. */
  isKept = true;
  private slot: DraftSlot;

  constructor(
    address: string,
    /** The full name; for a grammar that is not saved yet, a suggestion. */
    public name: string,
    /** What discarding the changes leaves. */
    public clean: Content,
    /** The version that is open, and the newest that is known. */
    public stored: StoredGrammar | null = null,
    public newest = 0,
  ) {
    super();
    this.clean = { source: normalized(clean.source), files: clean.files };
    this.slot = new DraftSlot(address);
    const draft = this.isReadOnly ? null : this.slot.read();
    this.content = draft ? { source: draft.source, files: draft.files } : this.clean;
    this.base = draft && this.isChanged && stored ? draft.base : newest;
    if (draft) this.keep(true);
  }

  get isReadOnly(): boolean {
    return this.stored !== null && this.stored.origin !== "mine";
  }

  get isChanged(): boolean {
    return !isSame(this.content, this.clean);
  }

  change(content: Partial<Content>): void {
    this.content = { ...this.content, ...content };
    this.keep();
  }

  /** Forget the changes, for the version that is open or for a newer one. */
  discard(newer?: StoredGrammar): void {
    if (newer) {
      this.stored = newer;
      this.newest = newer.version;
      this.clean = { source: normalized(newer.source), files: newer.files };
    }
    this.base = this.newest;
    this.change(this.clean);
  }

  /** What is typed while the request is out stays as unsaved changes. */
  async save(name: string, base: number, page: AbortSignal): Promise<SavedGrammar> {
    const sent = this.content;
    const saved = await api.put<SavedGrammar>(routeOf(name), { body: { ...sent, base_version: base } });
    this.slot.clear();
    this.slot = new DraftSlot(pageOf(saved.name));
    this.name = saved.name;
    this.clean = sent;
    this.stored = { ...saved, ...sent };
    this.base = this.newest = saved.version;
    if (!page.aborted) remember(pageOf(saved.name));
    this.keep();
    return saved;
  }

  async delete(): Promise<void> {
    await api.delete(routeOf(this.name));
    this.slot.clear();
  }

  private keep(isAdopting = false): void {
    try {
      if (this.isChanged || isAdopting) this.slot.write({ ...this.content, base: this.base });
      if (!this.isChanged) this.slot.clear();
      this.isKept = true;
    } catch {
      this.isKept = false;
    }
    this.dispatchEvent(new Event("change"));
  }
}

/** The grammar that an address names: a saved one, a copy of one, or the example. */
export async function openWork({ params, query, signal }: Visit): Promise<Work> {
  const version = query.get("version");
  const read = (name: string, version?: string | null) =>
    api.get<StoredGrammar>(routeOf(name), { query: { version }, signal });
  if (!params.name) {
    const from = query.get("from");
    const address = withQuery("/grammars/new", { from, version });
    if (!from) return new Work(address, ownName("warehouse"), { source: example, files: {} });
    const original = await read(from, version);
    const short = shortName(original.name) + (original.origin === "mine" ? "-copy" : "");
    return new Work(address, ownName(short), await copyOf(original, signal));
  }
  const name = `${params.owner?.toLowerCase()}/${params.name}`;
  const address = withQuery(pageOf(name), { version });
  try {
    const [stored, newest] = await Promise.all([read(name, version), version ? read(name) : null]);
    return new Work(address, name, stored, stored, (newest ?? stored).version);
  } catch (error) {
    // A grammar that was deleted elsewhere must not take its unsaved changes with it.
    if (!(error instanceof ApiError && error.status === 404 && new DraftSlot(address).read())) throw error;
    return new Work(address, name, { source: "", files: {} });
  }
}

/** Uploads belong to one account, so the files of another's grammar are brought over. */
async function copyOf(original: StoredGrammar, signal: AbortSignal): Promise<Content> {
  const { name, origin, version, files } = original;
  if (origin === "library") {
    return { ...(await api.get<Template>(path`/v1/language/templates/${shortName(name)}`, { signal })), files };
  }
  const missing = await api.post<{ hashes: string[] }>("/v1/uploads/missing", {
    body: { hashes: Object.values(files) },
    signal,
  });
  for (const [file, sha256] of Object.entries(files)) {
    if (!missing.hashes.includes(sha256)) continue;
    const answer = await send("GET", routeOf(name) + path`/files/${file}`, { query: { version }, signal });
    await send("PUT", path`/v1/uploads/${sha256}`, { body: await answer.blob(), signal });
  }
  return original;
}

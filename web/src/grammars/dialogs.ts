// A grammar's versions, sharing, files and deletion.

import { api, type Page } from "../api";
import { type Child, fill, h } from "../dom";
import { go, href } from "../router";
import { me } from "../session";
import { ask, dialog, toast } from "../ui/dialog";
import { field, select } from "../ui/fields";
import { time } from "../ui/format";
import { table } from "../ui/layout";
import { paged } from "../ui/pager";
import { emptyState, explain, loading, notice } from "../ui/states";
import { upload } from "../uploads";
import type { GrammarEntry, GrammarVersion, StoredGrammar } from "../wire";
import { pageOf, routeOf } from "./names";
import type { Work } from "./work";

function show(title: string, ...children: Child[]): void {
  const close = h("button", { type: "button", onclick: () => element.close() }, "Close");
  const element = dialog(title, children, h("div", { class: "row" }, close));
}

export function showVersions({ name, version: open }: StoredGrammar): void {
  let newest = 0;
  const link = ({ version }: GrammarVersion) => {
    newest = Math.max(newest, version);
    const address = href(pageOf(name), { version: version === newest ? null : version });
    return version === open
      ? [`Version ${version} `, h("span", { class: "badge" }, "Open")]
      : h("a", { href: address, onclick: () => reopen(address) }, `Version ${version}`);
  };
  const list = paged<Page<GrammarVersion>>({
    load: (cursor) => api.get(`${routeOf(name)}/versions`, { query: { cursor, limit: 8 } }),
    show: ({ items }) =>
      table(items, [
        { title: "Version", cell: link },
        { title: "Goals", cell: ({ goals }) => goals.join(", ") },
        { title: "Saved", cell: ({ created_at }) => time(created_at), end: true },
      ]),
    empty: () => emptyState("No versions", "This grammar has been deleted."),
  });
  show("Versions", list.element);
}

/** A version that was saved elsewhere can have the address that is already shown. */
function reopen(address: string): void {
  if (location.hash === address) dispatchEvent(new HashChangeEvent("hashchange"));
}

export function askLabels(stored: StoredGrammar, onChange: () => void): void {
  const audiences = {
    private: "Private: only you",
    ...Object.fromEntries(me().teams.map((team) => [`team:${team}`, `Team ${team}: its members' jobs use it`])),
    shared: "Shared: every account can read it",
  };
  const current = { [stored.visibility]: stored.visibility };
  const visibility = select({ name: "visibility" }, { ...current, ...audiences }, stored.visibility);
  const tags = h("input", { name: "tags", value: stored.tags.join(", ") });
  ask({
    title: "Sharing and tags",
    body: [field("Visibility", visibility, "It holds for all versions."), field("Tags", tags, "With commas between.")],
    button: "Apply",
    async run() {
      const listed = tags.value.split(",").flatMap((tag) => tag.trim() || []);
      const body = { visibility: visibility.value, tags: tags.value === tags.defaultValue ? undefined : listed };
      const entry = await api.patch<GrammarEntry>(routeOf(stored.name), { body });
      stored.visibility = entry.visibility;
      stored.tags = entry.tags;
      onChange();
    },
  });
}

export function askDeletion(work: Work): void {
  ask({
    title: `Delete ${work.name}?`,
    body: h("p", {}, "All its versions go, and this cannot be undone. Jobs keep the versions that they have used."),
    button: "Delete",
    danger: true,
    async run() {
      await work.delete();
      toast(`${work.name} is deleted.`);
      go("/grammars");
    },
  });
}

export function showFiles(work: Work): void {
  const list = h("div", { tabindex: -1 });
  const progress = h("div");
  const input = h("input", { type: "file", multiple: true, onchange: add });

  function remove(name: string): void {
    work.change({ files: Object.fromEntries(Object.entries(work.content.files).filter(([other]) => other !== name)) });
    draw();
    list.focus();
  }
  async function add(): Promise<void> {
    try {
      for (const file of Array.from(input.files ?? [])) {
        fill(progress, loading(`Sending ${file.name}…`));
        const sha256 = await upload(file);
        work.change({ files: { ...work.content.files, [file.name]: sha256 } });
        draw();
      }
      fill(progress);
    } catch (error) {
      fill(progress, notice("bad", explain(error)));
    }
    input.value = "";
  }
  function draw(): void {
    const names = Object.keys(work.content.files).sort();
    const button = (name: string) =>
      h("button", { class: "small", "aria-label": `Remove ${name}`, onclick: () => remove(name) }, "Remove");
    const columns = [
      { title: "File", cell: (name: string) => h("code", {}, name) },
      ...(work.isReadOnly ? [] : [{ title: "Action", cell: button, end: true }]),
    ];
    const use = ["A grammar reads them with ", h("code", {}, 'model("hut.glb")'), ", or as a material's texture."];
    fill(list, names.length ? table(names, columns) : emptyState("No models or images", use));
  }
  draw();
  show("Files", list, !work.isReadOnly && field("Add files", input, "They are saved with the next version."), progress);
}

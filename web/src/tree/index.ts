/** The viewer's panel: the parse tree or a search of it, above the chosen node's details. */

import "./tree.css";

import { type Child, fill, h, newId } from "../dom";
import { explain, notice } from "../ui/states";
import { type Attachment, askAttachment } from "./attach";
import { details } from "./details";
import type { Item } from "./item";
import { Nodes, near, START, type TreeNode, type Triple } from "./nodes";
import { Outline } from "./outline";
import { filtersOf, Search } from "./search";

export type { Attachment, TreeNode };

export interface TreeOptions {
  /** The address of the nodes query. */
  nodes: string;
  onChoose(node: TreeNode | null): void;
  onFrame(node: TreeNode): void;
  /** What it throws is shown in the form. */
  onAttach?: (attachment: Attachment) => void | Promise<void>;
  /** More to do with the chosen node, given the nodes from its root down to it. */
  offer?: (path: TreeNode[]) => Child;
}

/** What a click in the scene hit: a point in city coordinates, and its building's or tile's id if the file has one. */
export interface Pick {
  id: string | null;
  point: Triple;
}

export interface Tree {
  /** Choose the node that was hit, and open the way to it. The panel shows any failure itself. */
  reveal(pick: Pick): Promise<void>;
  /** The same for the node with an id, which is first sought around a point; or with null, choose nothing. */
  show(id: string | null, around: Triple | null): Promise<void>;
  dispose(): void;
}

export function mountTree(host: HTMLElement, options: TreeOptions): Tree {
  const nodes = new Nodes(options.nodes);
  const mounted = new AbortController();
  const frame = (item: Item) => options.onFrame(item.node);
  const outline = new Outline(nodes, { choose, frame }, mounted.signal);
  let [chosen, search] = [null as Item | null, null as Search | null];
  let finding = new AbortController();

  const help = h("p", { class: "help", id: newId() }, "Such as chair, kitchen, House/Window or level=1");
  const input = h("input", {
    type: "search",
    placeholder: "Name, room, path, id or key=value",
    "aria-label": "Search the parse tree",
    "aria-describedby": help.id,
    autocomplete: "off",
    spellcheck: "false",
    oninput: () => input.value || showSearch(""),
  });
  const back = h(
    "button",
    { type: "button", class: "small quiet", hidden: true, onclick: leaveSearch },
    "Back to tree",
  );
  const submit = (event: Event) => {
    event.preventDefault();
    showSearch(input.value.trim());
  };
  const bar = h("form", { role: "search", onsubmit: submit }, input, back, help);
  const message = h("div", { class: "tree-message" });
  const below = h("div", { class: "tree-below" });
  const panel = h("div", { class: "tree-panel", onkeydown: press }, bar, outline.list.element, message, below);

  function press(event: KeyboardEvent): void {
    if (event.key === "ArrowDown" && event.target === input) focusList();
    else if (event.key === "Escape" && search) leaveSearch();
    else if (event.key === "Escape" && chosen) chooseNothing();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function focusList(): void {
    (search ?? outline).list.element.focus();
  }

  /** Empty text brings back the tree. */
  function showSearch(text: string): void {
    if (!text && !search) return;
    search?.stop();
    search?.element.remove();
    search = text ? new Search(nodes, filtersOf(text), chooseMatch) : null;
    if (search) bar.after(search.element);
    back.hidden = !search;
    outline.list.element.hidden = search !== null;
    if (!search) outline.list.goTo(chosen, true);
  }

  function leaveSearch(): void {
    input.value = "";
    showSearch("");
    focusList();
  }

  function choose(item: Item | null): void {
    finding.abort();
    chosen = item;
    outline.mark(item);
    search?.mark(item?.node.id);
    say();
    const attach = () => item && askAttachment(item.node, options.onAttach);
    const offer = item && options.offer?.(item.path.map(({ node }) => node));
    fill(
      below,
      item && details(item, { choose: climb, frame: () => frame(item), attach, close: chooseNothing }, offer),
    );
    // The details take room from the lists.
    outline.list.goTo(item);
    search?.list.goTo(item?.node.id);
    options.onChoose(item?.node ?? null);
  }

  function chooseNothing(): void {
    choose(null);
    focusList();
  }

  function climb(item: Item): void {
    choose(item);
    void outline.open(item);
    focusList();
  }

  function chooseMatch(node: TreeNode): void {
    if (chosen?.node.id === node.id) frame(chosen);
    else void find((signal) => nodes.path({ path_to: node.id, ...near(node) }, signal));
  }

  function say(content?: Child): void {
    fill(message, content);
  }

  /** Choose the last node of a path, unless something else is chosen before that arrives. */
  async function find(
    load: (signal: AbortSignal) => Promise<TreeNode[]>,
    missing = "No node is there.",
  ): Promise<void> {
    finding.abort();
    finding = new AbortController();
    const { signal } = finding;
    say(h("p", { class: "tree-finding", role: "status" }, h("span", { class: "spinner" }), "Finding the node…"));
    try {
      const item = outline.adopt(await load(signal)).at(-1) ?? null;
      signal.throwIfAborted();
      choose(item);
      if (item) await outline.open(item);
      else say(notice("info", missing));
    } catch (error) {
      if (!signal.aborted) say(notice("bad", explain(error)));
    }
  }

  async function pathOf({ id, point }: Pick, signal: AbortSignal): Promise<TreeNode[]> {
    const path = await nodes.path({ at: point.join(",") }, signal);
    // A coarse level strays from the real shapes, but its ids are right.
    if (id && !path.some((node) => node.id === id)) return pathTo(id, point, signal);
    // A private goal or a model is a part of the thing that the user sees.
    const thing = path.findLastIndex(({ name }) => !name.startsWith("_") && name !== "Model");
    return path.slice(0, Math.max(thing, 0) + 1);
  }

  async function pathTo(id: string, around: Triple | null, signal: AbortSignal): Promise<TreeNode[]> {
    const path = around ? await nodes.path({ path_to: id, near: `${around[0]},${around[2]}` }, signal) : [];
    return path.length ? path : nodes.path({ path_to: id }, signal);
  }

  /** An edit may name a building by a source id that is no node's own. */
  async function pathNamed(id: string, around: Triple | null, signal: AbortSignal): Promise<TreeNode[]> {
    const path = await pathTo(id, around, signal);
    for (const key of path.length || id.includes(":") ? [] : ["source_id", "part_of"]) {
      const { items } = await nodes.some({ roots: true, where: `${key}=${id}`, limit: 1 }, START, signal);
      if (items.length) return items;
    }
    return path;
  }

  host.append(panel);
  return {
    reveal(pick) {
      showSearch("");
      return find((signal) => pathOf(pick, signal));
    },
    async show(id, around) {
      showSearch("");
      if (id === null) choose(null);
      else await find((signal) => pathNamed(id, around, signal), `This result has no node ${id}.`);
    },
    dispose() {
      for (const work of [mounted, finding]) work.abort();
      search?.stop();
      panel.remove();
    },
  };
}

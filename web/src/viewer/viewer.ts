// Joins the picture, the toolbar, the tree and the address.

import { Vector3 } from "three";
import { h } from "../dom";
import { mountTree, type Tree, type TreeNode } from "../tree";
import { Nodes } from "../tree/nodes";
import { actionButton } from "../ui/dialog";
import { sentence } from "../ui/format";
import { emptyState, errorState, loading } from "../ui/states";
import { AddressKeeper, NOWHERE, type Place, pointText, readAddress } from "./address";
import { Chrome } from "./chrome";
import { watchClicks } from "./clicks";
import { Cutter } from "./cutter";
import { type Editor, editOffer, listEdits } from "./editing";
import { mayPass } from "./files";
import { furnishOffer, type Wish } from "./furnish";
import type { ViewerOptions } from "./index";
import { Nearby } from "./nearby";
import { startNear } from "./start";
import type { Action } from "./walk";
import { World } from "./world";
import { Zoom } from "./zoom";

const MEGABYTES_FOR_TILES = 400;

export class Viewer {
  readonly #options: ViewerOptions;
  readonly #chrome: Chrome;
  readonly #life = new AbortController();
  readonly #nearby: Nearby;
  readonly #world: World;
  readonly #cutter: Cutter;
  readonly #tree: Tree;
  readonly #address: AddressKeeper | null;
  /** The id of the node that is chosen, or is about to be. */
  #node: string | null = null;
  #chosen: TreeNode | null = null;
  /** How many questions to the parse tree are unanswered, and what went wrong with the last. */
  #questions = 0;
  #trouble = "";
  /** Counts the changes of view, so that a late answer does not undo one. */
  #moves = 0;
  #picked: Vector3 | undefined;

  constructor(host: HTMLElement, context: WebGL2RenderingContext, options: ViewerOptions) {
    this.#options = options;
    this.#nearby = new Nearby(new Nodes(options.nodes), this.#life.signal);
    const { editor } = options;
    const commands = {
      orbit: () => this.#leaveWalk(),
      walk: () => this.#ask(this.#startWalk()),
      showAll: () => this.#showAll(),
      cut: (level: number | null) => this.#ask(this.#cutter.cutAt(level === null ? null : { level, height: null })),
      copyLink: options.address ? () => this.#copyLink() : undefined,
      listEdits: editor && (() => this.#listEdits(editor)),
      retry: () => this.#retry(),
      hold: (action: Action, isHeld: boolean) => this.#world.walker?.hold(action, isHeld),
    };
    const chrome = new Chrome(context.canvas as HTMLCanvasElement, commands, options.panel ?? false);
    this.#chrome = chrome;
    chrome.cover(loading());
    chrome.note(options.note || null);
    host.replaceChildren(chrome.root);
    const budget = (options.address && readAddress().budget) || MEGABYTES_FOR_TILES;
    this.#world = new World(context, `${options.files}tileset.json`, 1e6 * budget, {
      onOpen: () => this.#open(),
      onFailure: (error) => chrome.cover(errorState(error, () => this.#reopen())),
      onState: () => this.#showState(),
    });
    this.#cutter = new Cutter(this.#world, chrome, this.#nearby);
    this.#tree = mountTree(chrome.panel, {
      nodes: options.nodes,
      onChoose: (node) => this.#choose(node),
      onFrame: (node) => this.#ask(this.#zoomTo(node)),
      onAttach: options.onAttach,
      offer: (path) => this.#offers(path),
    });
    const follow = (place: Place) => this.#world.view && this.#goTo(place);
    this.#address = options.address ? new AddressKeeper(() => this.#place, follow, this.#life.signal) : null;
    this.#listen();
  }

  dispose(): void {
    this.#life.abort();
    this.#tree.dispose();
    this.#world.dispose();
    this.#chrome.root.remove();
  }

  get #place(): Place {
    const { view, walker } = this.#world;
    return { view, isWalking: walker !== null, node: this.#node, cut: this.#cutter.cut };
  }

  #copyLink(): void {
    this.#address?.write();
    void this.#chrome.copyLink(this.#options.isPrivate ? "It opens only in this browser." : "");
  }

  #offers(path: TreeNode[]): HTMLElement {
    const { editor, onFurnish, onDownload } = this.#options;
    const building = path.find(({ role }) => role === "building");
    return h(
      "div",
      { class: "row viewer-offers" },
      editor && editOffer(path, editor),
      onFurnish && furnishOffer(path, this.#nearby, (wish) => this.#furnish(wish)),
      onDownload && building && actionButton("Download this building", () => onDownload(building), { class: "small" }),
    );
  }

  #listEdits(editor: Editor): Promise<void> {
    return listEdits(editor, this.#node, (id) => this.#ask(this.#showNode(id)));
  }

  async #showNode(id: string): Promise<void> {
    this.#chrome.showPanel(true);
    this.#chosen = null;
    await this.#tree.show(id, this.#world.view?.at.toArray() ?? null);
    if (this.#chosen) await this.#zoomTo(this.#chosen);
  }

  async #furnish(wish: Wish): Promise<void> {
    this.#address?.write();
    await this.#options.onFurnish?.(wish);
  }

  #open(): void {
    if (this.#world.stream.isEmpty) {
      this.#chrome.cover(
        emptyState("Nothing to show", "No rule drew anything. The tree shows which goals were asked for."),
      );
      this.#chrome.showPanel(true);
      return;
    }
    this.#chrome.cover(null);
    this.#chrome.showCredit(this.#world.stream.extras.copyright);
    const place = this.#address ? readAddress() : NOWHERE;
    // The tree may have been quicker than the picture, and been used meanwhile.
    this.#goTo({ ...place, node: this.#node ?? place.node });
  }

  #reopen(): void {
    this.#chrome.cover(loading());
    this.#retry();
  }

  #retry(): void {
    this.#world.stream.retry();
    this.#world.redraw();
  }

  #goTo({ view, isWalking, node, cut }: Place): void {
    this.#moves++;
    if (!view) this.#showAll();
    else if (isWalking) this.#world.walk(view);
    else this.#world.orbit(view);
    // Which floors the cut's level counts is known only once the node is.
    this.#cutter.prepare(cut);
    if (node === this.#node) this.#ask(this.#cutter.show());
    else {
      this.#node = node;
      if (node) this.#chrome.showPanel(true);
      this.#ask(this.#tree.show(node, view?.at.toArray() ?? null));
    }
  }

  #showAll(): void {
    this.#moves++;
    this.#world.orbit(this.#world.viewOf(this.#world.stream.bounds), false);
  }

  async #startWalk(): Promise<void> {
    const [world, move] = [this.#world, ++this.#moves];
    if (!world.view || world.walker) return;
    world.aim();
    const start = await startNear(world.view, this.#nearby, world);
    if (move !== this.#moves) return;
    world.walk(start);
    // What is cut away would still be in the way.
    await this.#cutter.cutAt(null);
  }

  /** Rises, and looks down at where the walker stood. */
  #leaveWalk(): void {
    this.#moves++;
    const { walker, stream } = this.#world;
    if (!walker) return;
    const { eye, at } = walker.view;
    const distance = Math.min(45, 2 * stream.bounds.getSize(new Vector3()).length() + 3);
    this.#world.orbit({ eye: eye.clone().sub(at).setY(0).normalize().setY(1).setLength(distance).add(eye), at: eye });
  }

  #choose(node: TreeNode | null): void {
    this.#node = node?.id ?? null;
    this.#chosen = node;
    this.#world.outline(node);
    this.#ask(this.#cutter.choose(node));
  }

  async #zoomTo(node: TreeNode): Promise<void> {
    const [world, cutter, move] = [this.#world, this.#cutter, ++this.#moves];
    const isWanted = () => move === this.#moves && node.id === this.#node;
    const [extent, floors] = await Promise.all([this.#nearby.extentOf(node), cutter.floors()]);
    if (!world.view || !isWanted()) return;
    const zoom = new Zoom(world, node, extent, world.view);
    if (!world.stream.modelsAt(zoom.surroundings)) {
      world.orbit(zoom.firstView);
      const { eye } = world.view;
      await world.load(zoom.surroundings);
      // The user has taken over meanwhile.
      if (!isWanted() || !world.view.eye.equals(eye)) return;
    }
    const { view, cut } = await zoom.best(floors, cutter.cut);
    if (!isWanted()) return;
    world.orbit(view);
    await cutter.cutAt(cut);
  }

  #pick(x: number, y: number): void {
    const hit = this.#world.pick(x, y);
    this.#picked = hit?.point;
    if (!hit) return;
    this.#chrome.showPanel(true);
    this.#ask(this.#tree.reveal({ id: hit.id, point: hit.point.toArray() }));
  }

  /** A double-click's first click may open the panel, which moves the scene under its second. */
  #centreOnPicked(): void {
    const [at, { view, walker }] = [this.#picked, this.#world];
    if (at && view && !walker) this.#world.orbit({ eye: view.eye.lerp(at, 0.5), at });
  }

  #listen(): void {
    const [{ canvas }, options] = [this.#chrome, { signal: this.#life.signal }];
    const pickMiddle = () => this.#pick(canvas.clientWidth / 2, canvas.clientHeight / 2);
    const onClick = (x: number, y: number) => (document.pointerLockElement ? pickMiddle() : this.#pick(x, y));
    watchClicks(this.#chrome.root, canvas, { onClick, onDouble: () => this.#centreOnPicked() }, options.signal);
    canvas.addEventListener("keydown", (event) => event.key === "Enter" && pickMiddle(), options);
    const lost = new Error("the browser took its graphics away from this page; reload it if they do not come back");
    canvas.addEventListener("webglcontextlost", () => this.#chrome.cover(errorState(lost)), options);
    const onRestored = () => {
      this.#chrome.cover(null);
      this.#world.recast();
    };
    canvas.addEventListener("webglcontextrestored", onRestored, options);
  }

  async #ask(question: Promise<void>): Promise<void> {
    this.#questions++;
    this.#trouble = "";
    this.#showState();
    try {
      await question;
    } catch (error) {
      this.#trouble = `The parse tree could not be read: ${(error as Error).message}`;
    }
    this.#questions--;
    this.#showState();
  }

  #showState(): void {
    if (this.#life.signal.aborted) return;
    const { stream, view, walker, isBusy } = this.#world;
    const { root } = this.#chrome;
    const { failures } = stream;
    const text = this.#trouble || statusText(this.#world, this.#questions > 0);
    this.#chrome.show({ isWalking: walker !== null, text, canRetry: failures.length > 0 });
    root.ariaBusy = String(isBusy || this.#questions > 0 || stream.isOpening);
    if (!view) return;
    Object.assign(root.dataset, { eye: pointText(view.eye), at: pointText(view.at), tileBytes: stream.bytes });
    this.#address?.writeSoon();
  }
}

function statusText({ stream, walker }: World, isAsking: boolean): string {
  const { failures } = stream;
  if (failures[0]) {
    const what = `${failures.length === 1 ? "A tile" : `${failures.length} tiles`} could not be loaded.`;
    return `${what} ${sentence(failures[0].message)}${failures.some(mayPass) ? " The viewer keeps trying." : ""}`;
  }
  if (walker?.isWaiting) return "Loading the ground here…";
  if (stream.isBusy || isAsking) return "Loading…";
  if (stream.isCoarsened) return `Showing less detail, to keep to ${stream.budget / 1e6} MB.`;
  return "";
}

// Joins the picture, the toolbar, the tree and the address.

import { Vector3 } from "three";
import { mountTree, type Tree, type TreeNode } from "../tree";
import { isNamed } from "../tree/nodes";
import { emptyState, errorState, loading } from "../ui/states";
import { pointText, readAddress, writeAddress } from "./address";
import { Chrome } from "./chrome";
import { Cutter } from "./cutter";
import type { ViewerOptions } from "./index";
import { Nearby } from "./nearby";
import { boundsOf } from "./scopes";
import { startNear } from "./start";
import type { Action } from "./walk";
import { World } from "./world";

const MEGABYTES_FOR_TILES = 400;
/** A pointer that moves more pixels than this is dragged, not clicked. */
const CLICK = 5;

export class Viewer {
  readonly #options: ViewerOptions;
  readonly #chrome: Chrome;
  readonly #life = new AbortController();
  readonly #nearby: Nearby;
  readonly #world: World;
  readonly #cutter: Cutter;
  readonly #tree: Tree;
  readonly #route = readAddress().route;
  /** How many questions to the parse tree are unanswered, and what went wrong with the last. */
  #questions = 0;
  #trouble = "";
  /** Counts the changes of view, so that a late answer does not undo one. */
  #moves = 0;
  #remembering = 0;
  #picked: Vector3 | undefined;

  constructor(host: HTMLElement, context: WebGL2RenderingContext, options: ViewerOptions) {
    this.#options = options;
    this.#nearby = new Nearby(options.nodes, this.#life.signal);
    const commands = {
      orbit: () => this.#leaveWalk(),
      walk: () => this.#ask(this.#startWalk()),
      showAll: () => this.#showAll(),
      cut: (level: number | null) => this.#ask(this.#cutter.cutAbove(level)),
      retry: () => this.#retry(),
      hold: (action: Action, isHeld: boolean) => this.#world.walker?.hold(action, isHeld),
    };
    const chrome = new Chrome(context.canvas as HTMLCanvasElement, commands, options.panel ?? false);
    this.#chrome = chrome;
    chrome.cover(loading());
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
      onFrame: (node) => this.#frame(node),
      onAttach: options.onAttach,
    });
    this.#listen();
  }

  dispose(): void {
    this.#life.abort();
    clearTimeout(this.#remembering);
    this.#tree.dispose();
    this.#world.dispose();
    this.#chrome.root.remove();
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
    this.#followAddress();
  }

  #reopen(): void {
    this.#chrome.cover(loading());
    this.#retry();
  }

  #retry(): void {
    this.#world.stream.retry();
    this.#world.redraw();
  }

  #followAddress(address = location.href): void {
    const { view = null, isWalking = false, cut = null } = this.#options.address ? readAddress(address) : {};
    this.#moves++;
    if (!view) this.#showAll();
    else if (isWalking) this.#world.walk(view);
    else this.#world.orbit(view);
    this.#ask(this.#cutter.cutAbove(cut));
  }

  #showAll(): void {
    this.#moves++;
    this.#world.frame(this.#world.stream.bounds);
  }

  async #startWalk(): Promise<void> {
    const [world, move] = [this.#world, ++this.#moves];
    if (!world.view || world.walker) return;
    const start = await startNear(world.view, this.#nearby, world.stream.bounds.min.y, (place) =>
      world.heightAt(place),
    );
    if (move !== this.#moves) return;
    world.walk(start);
    // What is cut away would still be in the way.
    await this.#cutter.cutAbove(null);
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
    this.#world.outline(node);
    this.#ask(this.#cutter.choose(node));
  }

  #frame(node: TreeNode): void {
    const { view, walker } = this.#world;
    if (!view) return;
    this.#moves++;
    const { level } = node.attributes;
    // A room can be seen only from above, with what is over it gone.
    const isIndoors = node.ontology.some((name) => isNamed(name, "room")) && typeof level === "number";
    if (isIndoors) this.#ask(this.#cutter.cutAbove(level));
    const from = view.eye.sub(view.at).normalize();
    if (isIndoors || walker)
      from
        .setY(0)
        .normalize()
        .setY(isIndoors ? 1.8 : 0.7);
    this.#world.frame(boundsOf(node), from);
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
    let dragged = 0;
    canvas.addEventListener("pointerdown", () => (dragged = 0), options);
    canvas.addEventListener(
      "pointermove",
      (event) => (dragged += Math.hypot(event.movementX, event.movementY)),
      options,
    );
    const onClick = (event: MouseEvent) => {
      canvas.focus();
      if (dragged > CLICK || event.detail > 1) return;
      if (document.pointerLockElement) pickMiddle();
      else this.#pick(event.offsetX, event.offsetY);
    };
    canvas.addEventListener("click", onClick, options);
    canvas.addEventListener("dblclick", () => this.#centreOnPicked(), options);
    canvas.addEventListener("keydown", (event) => event.key === "Enter" && pickMiddle(), options);
    const lost = new Error("the browser took its graphics away from this page; reload it if they do not come back");
    canvas.addEventListener("webglcontextlost", () => this.#chrome.cover(errorState(lost)), options);
    const onRestored = () => {
      this.#chrome.cover(null);
      this.#world.recast();
    };
    canvas.addEventListener("webglcontextrestored", onRestored, options);
    const onAddress = ({ newURL }: HashChangeEvent) => {
      if (this.#world.view && readAddress(newURL).route === this.#route) this.#followAddress(newURL);
    };
    if (this.#options.address) addEventListener("hashchange", onAddress, options);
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
    this.#chrome.show({ isWalking: walker !== null, text, canRetry: failures > 0 });
    root.ariaBusy = String(isBusy || this.#questions > 0 || stream.isOpening);
    if (!view) return;
    Object.assign(root.dataset, { eye: pointText(view.eye), at: pointText(view.at), tileBytes: stream.bytes });
    // Browsers limit how often an address may change.
    clearTimeout(this.#remembering);
    if (!this.#options.address) return;
    this.#remembering = setTimeout(() => writeAddress(this.#route, view, walker !== null, this.#cutter.level), 300);
  }
}

function statusText({ stream, walker }: World, isAsking: boolean): string {
  const { failures } = stream;
  if (failures) return `${failures === 1 ? "A tile" : `${failures} tiles`} could not be loaded.`;
  if (walker?.isWaiting) return "Loading the ground here…";
  if (stream.isBusy || isAsking) return "Loading…";
  if (stream.isCoarsened) return `Showing less detail, to keep to ${stream.budget / 1e6} MB.`;
  return walker ? "W A S D or the arrows walk. Drag to look." : "";
}

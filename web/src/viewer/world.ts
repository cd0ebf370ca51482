// A result on a canvas: the camera's two ways to move, and a frame whenever something has changed.

import { Box3, type Plane, Raycaster, Sphere, Vector2, type Vector3 } from "three";
import type { TreeNode } from "../tree";
import type { View } from "./address";
import { firstHit, type Hit, prepareModel, showBacks } from "./models";
import { OBLIQUE, Orbit, viewOf } from "./orbit";
import { boundsOf, Outline } from "./scopes";
import { surfacesAt } from "./solids";
import { Stage } from "./stage";
import { Stream } from "./stream";
import { Walk } from "./walk";

/** Full detail is loaded this far around a walker, behind it too. */
const AROUND_WALKER = 12;
const BATCH_MILLISECONDS = 700;

export interface WorldListeners {
  onOpen(): void;
  onFailure(error: Error): void;
  /** The state may have changed. */
  onState(): void;
}

export class World {
  readonly stream: Stream;
  readonly #stage: Stage;
  readonly #canvas: HTMLCanvasElement;
  readonly #listeners: WorldListeners;
  readonly #outline = new Outline();
  readonly #resizing = new ResizeObserver(() => this.redraw());
  readonly #size = new Vector2();
  readonly #cutPlanes: Plane[] = [];
  #cutBuilding: Box3 | null = null;
  #awaited: { box: Box3; done(): void } | null = null;
  #controls: Orbit | Walk | null = null;
  #frame = 0;
  /** When the last picture was finished, which only the next frame can tell. */
  #drawnAt = 0;
  #isStale = false;
  #isAimDue = false;
  #hasOtherModels = false;
  #isDisposed = false;

  constructor(context: WebGL2RenderingContext, tileset: string, budget: number, listeners: WorldListeners) {
    this.#canvas = context.canvas as HTMLCanvasElement;
    this.#listeners = listeners;
    this.#stage = new Stage(context);
    this.stream = new Stream(tileset, this.#stage.camera, budget, {
      onOpen: () => this.#isDisposed || listeners.onOpen(),
      onFailure: listeners.onFailure,
      onModel: (model) => prepareModel(model, this.#cutPlanes),
      onChange: () => {
        this.#hasOtherModels = true;
      },
      onNeedsUpdate: () => this.#wake(),
    });
    this.#stage.scene.add(this.stream.group, this.#outline.object);
    this.#resizing.observe(this.#canvas);
  }

  /** Null until `orbit` or `walk` has been called. */
  get view(): View | null {
    return this.#controls?.view ?? null;
  }

  get walker(): Walk | null {
    return this.#controls instanceof Walk ? this.#controls : null;
  }

  /** Whether another frame is on its way. */
  get isBusy(): boolean {
    return this.#frame !== 0;
  }

  get lowestEye(): number {
    return this.stream.bounds.min.y + 0.3;
  }

  /** Whether the result has ground of its own, at any height. Otherwise it stands on a plain at its lowest point. */
  get hasGround(): boolean {
    return this.stream.extras.ground === true;
  }

  /** Unless the view `isAimed` at something, it will turn about the ground that is in its middle. */
  orbit(view: View, isAimed = true): void {
    const size = this.stream.bounds.getBoundingSphere(new Sphere()).radius;
    const ground = {
      isAimed,
      hit: (ray: Raycaster) => firstHit(ray, this.stream.group, this.#cutPlanes)?.point,
      surfacesAt: (place: Vector3, lowest?: number) => this.surfacesAt(place, lowest),
    };
    const room = { size, lowestEye: this.lowestEye, ground: this.hasGround ? ground : undefined };
    this.#controls?.dispose();
    this.#controls = new Orbit(this.#stage.camera, this.#canvas, room, view, () => this.redraw());
    this.redraw();
  }

  aim(): void {
    if (this.#controls instanceof Orbit) this.#controls.aim();
  }

  walk(view: View): void {
    this.#controls?.dispose();
    const surfaces = this.hasGround ? (place: Vector3) => this.surfacesAt(place) : undefined;
    this.#controls = new Walk(this.#stage.camera, this.#canvas, this.stream, view, () => this.redraw(), surfaces);
    this.redraw();
  }

  /** The view with all of a box in sight. */
  viewOf(box: Box3, from = OBLIQUE): View {
    return viewOf(box, from, this.#canvas.clientWidth / this.#canvas.clientHeight || 1);
  }

  /** Waits until a box's column is there in full detail, or no more is coming, or another box is asked for. */
  load(box: Box3): Promise<void> {
    this.#awaited?.done();
    return new Promise((done) => {
      this.#awaited = { box, done };
      this.#wake();
    });
  }

  outline(node: TreeNode | null): void {
    this.#outline.show(node);
    this.redraw();
  }

  /** Hides what is behind all of these planes. A building that is cut is shown in full, interior and all. */
  cut(planes: Plane[], building: TreeNode | null): void {
    this.#cutPlanes.splice(0, Infinity, ...planes);
    this.#cutBuilding = building && planes.length ? boundsOf(building) : null;
    this.recast();
  }

  /** What is drawn at a pixel of the canvas. */
  pick(x: number, y: number): Hit | null {
    const ray = new Raycaster();
    ray.setFromCamera(new Vector2((2 * x) / this.#size.x - 1, 1 - (2 * y) / this.#size.y), this.#stage.camera);
    return firstHit(ray, this.stream.group, this.#cutPlanes);
  }

  /** The height of each surface that is drawn at a place, from the top down. */
  surfacesAt(place: Vector3, lowest?: number): number[] {
    return surfacesAt(this.stream.group, place, lowest);
  }

  /** Draws again, shadows too. */
  recast(): void {
    this.#hasOtherModels = true;
    this.redraw();
  }

  redraw(): void {
    this.#isStale = true;
    this.#wake();
  }

  dispose(): void {
    this.#isDisposed = true;
    cancelAnimationFrame(this.#frame);
    this.#resizing.disconnect();
    this.#controls?.dispose();
    this.stream.dispose();
    this.#outline.dispose();
    this.#stage.dispose();
  }

  #wake(): void {
    if (this.#frame || this.#isDisposed) return;
    this.#frame = requestAnimationFrame(() => this.#tick());
    this.#listeners.onState();
  }

  #tick(): void {
    const { stream, walker } = this;
    const size = new Vector2(this.#canvas.clientWidth, this.#canvas.clientHeight);
    // A hidden canvas waits to be resized.
    const isShown = size.x > 0 && size.y > 0;
    if (isShown) this.#update(size);
    this.#frame = 0;
    const isWalking = walker && (walker.isMoving || (walker.isWaiting && !stream.failures.length));
    if (isShown && (stream.isBusy || isWalking || this.#isAimDue)) this.#wake();
    else this.#listeners.onState();
  }

  #update(size: Vector2): void {
    const { stream, walker } = this;
    const stage = this.#stage;
    this.#drawnAt = Math.min(this.#drawnAt, performance.now());
    if (!size.equals(this.#size)) stage.resize(...this.#size.copy(size).toArray());
    if (walker?.advance()) this.#isStale = true;
    if (this.#isAimDue) this.aim();
    const { view } = this;
    if (view) stage.follow(view, walker !== null, stream.bounds);
    const around = walker && new Box3().expandByPoint(walker.view.eye).expandByScalar(AROUND_WALKER);
    stream.wanted = [around, this.#cutBuilding, this.#awaited?.box].filter((box) => box != null);
    stream.update(size.x, size.y);
    // A view is aimed at the tiles that belong to it, so one more frame follows the last of them.
    this.#isAimDue = !stream.isBusy && this.#controls instanceof Orbit && this.#controls.needsAim;
    if (this.#awaited && (!stream.isBusy || stream.modelsAt(this.#awaited.box))) {
      this.#awaited.done();
      this.#awaited = null;
    }
    // A frame is dear, so tiles that arrive in a still view are shown a batch at a time.
    const isDue = !stream.isBusy || performance.now() - this.#drawnAt > BATCH_MILLISECONDS;
    if (!view || !(this.#isStale || (this.#hasOtherModels && isDue))) return;
    if (this.#hasOtherModels) {
      showBacks(stream.group, this.#cutPlanes.length > 0);
      stage.recastShadows();
    }
    stage.draw();
    this.#drawnAt = Infinity;
    this.#isStale = this.#hasOtherModels = false;
  }
}

// Walking: keys and the pointer steer a body in fixed ticks, and the camera is its eye.

import { Euler, MathUtils, type PerspectiveCamera, Vector3 } from "three";
import type { View } from "./address";
import { Body } from "./body";
import { Solids } from "./solids";
import type { Stream } from "./stream";

export const EYE_HEIGHT = 1.6;
const TICK = 1 / 120;
/** A frame that took longer than this many seconds is not caught up with. */
const LONGEST_FRAME = 1;
/** Metres a second, walking and running; radians a second; radians a pixel. */
const [WALKING, RUNNING, TURNING, LOOKING] = [2, 6, 1.6, 0.004];
const UP = new Vector3(0, 1, 0);

export type Action = "forward" | "back" | "left" | "right" | "turnLeft" | "turnRight" | "lookUp" | "lookDown" | "run";

const KEYS: Record<string, Action> = {
  KeyW: "forward",
  ArrowUp: "forward",
  KeyS: "back",
  ArrowDown: "back",
  KeyA: "left",
  KeyD: "right",
  ArrowLeft: "turnLeft",
  ArrowRight: "turnRight",
  PageUp: "lookUp",
  PageDown: "lookDown",
  ShiftLeft: "run",
  ShiftRight: "run",
};

export class Walk {
  readonly #camera: PerspectiveCamera;
  readonly #canvas: HTMLCanvasElement;
  readonly #onInput: () => void;
  readonly #body: Body;
  readonly #head = new Euler(0, 0, 0, "YXZ");
  readonly #held = new Set<Action>();
  readonly #listening = new AbortController();
  /** The time up to which the body has been moved, in milliseconds. */
  #time = performance.now();
  /** The eye follows the feet a little late, which smooths stairs. */
  #eyeLevel: number;
  #isWaiting = true;

  constructor(
    camera: PerspectiveCamera,
    canvas: HTMLCanvasElement,
    stream: Stream,
    start: View,
    onInput: () => void,
    surfacesAt?: (place: Vector3) => number[],
  ) {
    this.#camera = camera;
    this.#canvas = canvas;
    this.#onInput = onInput;
    const solids = new Solids((box) => stream.modelsAt(box));
    this.#body = new Body((feet) => solids.around(feet), stream.bounds.min.y, surfacesAt);
    this.#body.feet.copy(start.eye).y -= EYE_HEIGHT;
    this.#eyeLevel = start.eye.y;
    camera.fov = 65;
    camera.position.copy(start.eye);
    camera.lookAt(start.at);
    this.#head.setFromQuaternion(camera.quaternion).z = 0;
    this.#listen();
  }

  get view(): View {
    const eye = this.#camera.position.clone();
    return { eye, at: new Vector3(0, 0, -10).applyEuler(this.#head).add(eye) };
  }

  /** Whether the ground here, or just ahead, has yet to load. */
  get isWaiting(): boolean {
    return this.#isWaiting;
  }

  get isMoving(): boolean {
    return this.#held.size > 0 || this.#body.isFalling || this.#eyeLevel !== this.#body.feet.y + EYE_HEIGHT;
  }

  /** A press counts for as long as it lasted, wherever the frames fall. */
  hold(action: Action, isHeld: boolean): void {
    this.advance();
    if (isHeld) this.#held.add(action);
    else this.#held.delete(action);
    this.#onInput();
  }

  /** Catches up with the clock. Returns whether the camera has moved. */
  advance(): boolean {
    const before = this.#camera.position.clone();
    const wasMoving = this.isMoving;
    const now = performance.now();
    this.#time = Math.max(this.#time, now - 1000 * LONGEST_FRAME);
    for (; this.#time + 1000 * TICK <= now; this.#time += 1000 * TICK) {
      this.#tick();
      if (!this.isMoving) this.#time = now - 1000 * TICK;
    }
    this.#camera.position.copy(this.#body.feet).y = this.#eyeLevel;
    this.#camera.quaternion.setFromEuler(this.#head);
    return wasMoving || !before.equals(this.#camera.position);
  }

  dispose(): void {
    this.#listening.abort();
    if (document.pointerLockElement === this.#canvas) document.exitPointerLock();
  }

  #tick(): void {
    const axis = (more: Action, less: Action) => Number(this.#held.has(more)) - Number(this.#held.has(less));
    this.#turn(axis("turnLeft", "turnRight") * TURNING * TICK, axis("lookUp", "lookDown") * TURNING * TICK);
    const stride = new Vector3(axis("right", "left"), 0, axis("back", "forward")).applyAxisAngle(UP, this.#head.y);
    this.#isWaiting = !this.#body.tick(stride.setLength((this.#held.has("run") ? RUNNING : WALKING) * TICK), TICK);
    const level = this.#body.feet.y + EYE_HEIGHT;
    const isThere = this.#body.isFalling || Math.abs(level - this.#eyeLevel) < 0.005;
    this.#eyeLevel = isThere ? level : MathUtils.damp(this.#eyeLevel, level, 14, TICK);
  }

  #turn(left: number, up: number): void {
    this.#head.y += left;
    this.#head.x = MathUtils.clamp(this.#head.x + up, -1.5, 1.5);
  }

  #listen(): void {
    const [canvas, options] = [this.#canvas, { signal: this.#listening.signal }];
    const onKey = (event: KeyboardEvent) => {
      const [action, isDown] = [KEYS[event.code], event.type === "keydown"];
      if (!action || (isDown && (event.ctrlKey || event.metaKey || event.altKey))) return;
      event.preventDefault();
      if (!event.repeat) this.hold(action, isDown);
    };
    canvas.addEventListener("keydown", onKey, options);
    canvas.addEventListener("keyup", onKey, options);
    canvas.addEventListener("blur", () => this.#held.clear(), options);
    // The last event of the pointer that looks, which need not be the first finger: that may be on the pad.
    let looking: PointerEvent | null = null;
    const onDown = (event: PointerEvent) => {
      looking = event;
      if (!document.pointerLockElement) canvas.setPointerCapture(event.pointerId);
    };
    canvas.addEventListener("pointerdown", onDown, options);
    // A browser may refuse the lock, and then dragging still works.
    const lock = () => looking?.pointerType === "mouse" && canvas.requestPointerLock()?.catch(() => {});
    canvas.addEventListener("dblclick", lock, options);
    const onMove = (event: PointerEvent) => {
      if (document.pointerLockElement === canvas) this.#look(event.movementX, event.movementY);
      else if (event.buttons && event.pointerId === looking?.pointerId) {
        this.#look(event.clientX - looking.clientX, event.clientY - looking.clientY);
        looking = event;
      }
    };
    canvas.addEventListener("pointermove", onMove, options);
  }

  /** By so many pixels. */
  #look(right: number, down: number): void {
    this.#turn(-right * LOOKING, -down * LOOKING);
    this.#onInput();
  }
}

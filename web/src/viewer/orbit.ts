// Orbiting a point, by mouse, touch or keys.

import { type Box3, MathUtils, Matrix4, type PerspectiveCamera, Raycaster, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { View } from "./address";

/** From the south-south-east, like a result's preview. */
export const OBLIQUE = new Vector3(0.38, 0.52, 0.8).normalize();
/** Degrees from the top of the picture to its bottom. */
const FIELD = 50;
const FILLED = 0.85;
/** Metres that the eye keeps above the ground. */
const HEADROOM = 0.5;
const ZOOM_KEYS: Record<string, number> = { "+": 0.8, "=": 0.8, "-": 1.25 };

export interface Room {
  /** The radius of all that there is to see. */
  size: number;
  /** The eye may look up at something, as at a lamp, from as low as this. */
  lowestEye: number;
  ground?: Ground;
}

/** Ground that is not flat. */
interface Ground {
  /** Whether the first view looks at something, and not at a point in the air. */
  isAimed: boolean;
  /** The first thing that a ray meets. */
  hit(ray: Raycaster): Vector3 | undefined;
  /** The heights of what is drawn at a place, from the top down to `lowest`. */
  surfacesAt(place: Vector3, lowest?: number): number[];
}

export class Orbit {
  readonly #controls: OrbitControls<PerspectiveCamera>;
  readonly #listening = new AbortController();
  readonly #ground: Ground | undefined;
  readonly #onInput: () => void;
  /** Where the target was when it was last put on something. */
  readonly #aimedAt = new Vector3(Infinity);
  #isDragging = false;

  constructor(camera: PerspectiveCamera, canvas: HTMLCanvasElement, room: Room, start: View, onInput: () => void) {
    const { size, lowestEye, ground } = room;
    const controls = new OrbitControls(camera, canvas);
    [this.#controls, this.#ground, this.#onInput] = [controls, ground, onInput];
    controls.screenSpacePanning = false;
    controls.zoomToCursor = true;
    controls.zoomSpeed = 2;
    controls.keyPanSpeed = 24;
    controls.keyRotateSpeed = 8;
    controls.minDistance = Math.min(1, size / 5);
    controls.maxDistance = 20 * size;
    controls.listenToKeyEvents(canvas);
    camera.fov = FIELD;
    camera.position.copy(start.eye);
    controls.target.copy(start.at);
    const keepAboveGround = () => {
      const drop = MathUtils.clamp((controls.target.y - lowestEye) / controls.getDistance(), 0, 1);
      controls.maxPolarAngle = Math.PI / 2 - 0.01 + Math.asin(drop);
      if (controls.getPolarAngle() > controls.maxPolarAngle + 1e-3) controls.update();
    };
    keepAboveGround();
    controls.update();
    this.#leaveHills();
    if (ground?.isAimed) this.#aimedAt.copy(controls.target);
    controls.addEventListener("change", keepAboveGround);
    controls.addEventListener("change", () => this.#leaveHills());
    controls.addEventListener("change", onInput);
    controls.addEventListener("start", () => {
      this.aim();
      this.#isDragging = true;
    });
    controls.addEventListener("end", () => {
      this.#isDragging = false;
      if (this.needsAim) onInput();
    });
    const zoom = (event: KeyboardEvent) => {
      const scale = ZOOM_KEYS[event.key];
      if (scale && !event.ctrlKey && !event.metaKey) controls.dollyIn(scale);
    };
    canvas.addEventListener("keydown", zoom, { signal: this.#listening.signal });
  }

  get view(): View {
    return { eye: this.#controls.object.position.clone(), at: this.#controls.target.clone() };
  }

  /** Moving and zooming keep the target's height, which leaves it in the air or inside a hill. */
  get needsAim(): boolean {
    return this.#ground !== undefined && !this.#isDragging && this.#aimedAt.distanceTo(this.#controls.target) > 1e-3;
  }

  /** Slides the target along the line of sight to the first thing there, so the picture stays as it is. */
  aim(): void {
    if (!this.needsAim) return;
    const { object, target, minDistance } = this.#controls;
    const towards = target.clone().sub(object.position).normalize();
    target.copy(this.#ground?.hit(new Raycaster(object.position, towards, minDistance)) ?? target);
    this.#aimedAt.copy(target);
    this.#onInput();
  }

  dispose(): void {
    this.#listening.abort();
    this.#controls.dispose();
  }

  #leaveHills(): void {
    const { object, target } = this.#controls;
    // An eye in the open air is the common case, and costs no search of what lies below it.
    if (!this.#ground?.surfacesAt(object.position, object.position.y - HEADROOM).length) return;
    const lowest = (this.#ground.surfacesAt(object.position).at(-1) ?? -Infinity) + HEADROOM;
    if (object.position.y >= lowest) return;
    object.position.y = lowest;
    object.lookAt(target);
  }
}

/** The view from a direction in which a box fills most of the picture. */
export function viewOf(box: Box3, from: Vector3, aspect: number): View {
  const at = box.getCenter(new Vector3());
  const toView = new Matrix4().lookAt(from, new Vector3(), new Vector3(0, 1, 0)).invert();
  const slope = FILLED * Math.tan(MathUtils.degToRad(FIELD / 2));
  const half = box.getSize(new Vector3()).multiplyScalar(0.5);
  const distances = Array.from({ length: 8 }, (_, corner) => {
    const signs = new Vector3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
    const { x, y, z } = signs.multiply(half).applyMatrix4(toView);
    return z + Math.max(Math.abs(x) / aspect, Math.abs(y)) / slope;
  });
  return {
    eye: from
      .clone()
      .setLength(Math.max(0.1, ...distances))
      .add(at),
    at,
  };
}

// Orbiting a point, by mouse, touch or keys.

import { MathUtils, type PerspectiveCamera, type Sphere, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { View } from "./address";

/** From the south-south-east, like a result's preview. */
export const OBLIQUE = new Vector3(0.38, 0.6, 0.8).normalize();
/** Degrees from the top of the picture to its bottom. */
const FIELD = 50;
const ZOOM_KEYS: Record<string, number> = { "+": 0.8, "=": 0.8, "-": 1.25 };

export class Orbit {
  readonly #controls: OrbitControls<PerspectiveCamera>;
  readonly #listening = new AbortController();

  /** `size` is the radius of all that there is to see. */
  constructor(camera: PerspectiveCamera, canvas: HTMLCanvasElement, size: number, start: View, onInput: () => void) {
    const controls = new OrbitControls(camera, canvas);
    this.#controls = controls;
    controls.screenSpacePanning = false;
    controls.zoomToCursor = true;
    controls.zoomSpeed = 2;
    controls.keyPanSpeed = 24;
    controls.keyRotateSpeed = 8;
    controls.maxPolarAngle = Math.PI / 2 - 0.01;
    controls.minDistance = Math.min(1, size / 5);
    controls.maxDistance = 20 * size;
    controls.listenToKeyEvents(canvas);
    camera.fov = FIELD;
    camera.position.copy(start.eye);
    controls.target.copy(start.at);
    controls.update();
    controls.addEventListener("change", onInput);
    const zoom = (event: KeyboardEvent) => {
      const scale = ZOOM_KEYS[event.key];
      if (scale && !event.ctrlKey && !event.metaKey) controls.dollyIn(scale);
    };
    canvas.addEventListener("keydown", zoom, { signal: this.#listening.signal });
  }

  get view(): View {
    return { eye: this.#controls.object.position.clone(), at: this.#controls.target.clone() };
  }

  dispose(): void {
    this.#listening.abort();
    this.#controls.dispose();
  }
}

/** The view from a direction in which a sphere fills the picture. */
export function viewOf({ center, radius }: Sphere, from: Vector3, aspect: number): View {
  const halfAngle = Math.atan(Math.tan(MathUtils.degToRad(FIELD / 2)) * Math.min(1, aspect));
  const distance = Math.max(radius, 0.05) / Math.sin(halfAngle);
  return { eye: from.clone().setLength(distance).add(center), at: center.clone() };
}

// A walker's body is an upright cylinder that floats a step above its foot. Whatever enters the cylinder pushes it
// sideways, and the foot stands on the highest floor below it. So kerbs and stairs are climbed, and walls are not.

import { Vector3 } from "three";
import type { Face } from "./solids";

const RADIUS = 0.25;
const HEIGHT = 1.75;
const STEP = 0.3;
/** Half the side of the foot, which bridges cracks and keeps the cylinder clear of the next stair but one. */
const FOOT = 0.12;
const GRAVITY = 9.8;
/** With ticks of 1/120 s, a fall this fast passes no floor. */
const FASTEST_FALL = 30;
const PUSHES = 6;

export class Body {
  readonly feet = new Vector3();
  #fall = 0;
  readonly #facesAround: (feet: Vector3) => Face[] | null;
  /** The height of the plain that lies under and around everything. */
  readonly #ground: number;
  /** Where the result has ground of its own: the heights of all that is drawn at a place, from the top down. */
  readonly #surfacesAt: ((place: Vector3) => number[]) | undefined;

  constructor(
    facesAround: (feet: Vector3) => Face[] | null,
    ground: number,
    surfacesAt?: (place: Vector3) => number[],
  ) {
    this.#surfacesAt = surfacesAt;
    this.#facesAround = facesAround;
    this.#ground = ground;
  }

  get isFalling(): boolean {
    return this.#fall > 0;
  }

  /** Moves by less than its radius, and falls. Returns false, and stays, if the place has not loaded. */
  tick(stride: Vector3, seconds: number): boolean {
    const next = this.feet.clone().add(stride);
    const faces = this.#facesAround(next);
    if (!faces) return false;
    // In a gap that is too narrow the pushes never end. One who starts inside something may still leave it.
    const depth = pushOut(next, faces);
    if (depth > 0.005 && depth > deepest(this.feet, faces).length() + 1e-6) next.copy(this.feet);

    let floor = floorUnder(next, faces);
    const drop = this.isFalling ? this.#fall * seconds : STEP;
    if (this.#surfacesAt && next.y - floor > drop) {
      // Nobody could climb back from beyond the ground's edge, or from under a bank that is too steep to be a floor.
      if (this.#landing(next) === undefined && this.#isOverGround(faces)) next.copy(this.feet);
      floor = Math.max(floorUnder(next, faces), this.#landing(next) ?? -Infinity);
    }
    floor = Math.max(floor, this.#ground);
    if (next.y - floor <= drop) {
      next.y = floor;
      this.#fall = 0;
    } else {
      this.#fall = Math.min(this.#fall + GRAVITY * seconds, FASTEST_FALL);
      next.y = Math.max(floor, next.y - this.#fall * seconds);
    }
    this.feet.copy(next);
    return true;
  }

  #isOverGround(faces: Face[]): boolean {
    return floorUnder(this.feet, faces) > -Infinity || this.#landing(this.feet) !== undefined;
  }

  #landing(feet: Vector3): number | undefined {
    return this.#surfacesAt?.(feet).find((height) => height <= feet.y + STEP);
  }
}

/** Returns how deep the cylinder is still in something. */
function pushOut(feet: Vector3, faces: Face[]): number {
  let push = deepest(feet, faces);
  for (let turn = 0; turn < PUSHES && push.lengthSq() > 1e-10; turn++) push = deepest(feet.add(push), faces);
  return push.length();
}

/** The level move that frees the cylinder from the face that is deepest in it. */
function deepest(feet: Vector3, faces: Face[]): Vector3 {
  const [low, high] = [feet.y + STEP, feet.y + HEIGHT];
  const push = new Vector3();
  let nearest = RADIUS;
  for (const face of faces) {
    if (!isNear(face, feet, RADIUS, low, high)) continue;
    const part = between(face.corners, "y", low, high);
    for (const [from, to] of edges(part)) {
      const [x, z, alongX, alongZ] = [feet.x - from.x, feet.z - from.z, to.x - from.x, to.z - from.z];
      const share = Math.min(Math.max((x * alongX + z * alongZ) / (alongX ** 2 + alongZ ** 2) || 0, 0), 1);
      const [awayX, awayZ] = [x - share * alongX, z - share * alongZ];
      const distance = Math.hypot(awayX, awayZ);
      if (distance >= nearest) continue;
      nearest = distance;
      push.set(awayX, 0, awayZ).setLength(RADIUS - distance);
    }
  }
  return push;
}

/** The height of the highest floor under the foot that is at most a step up. */
function floorUnder(feet: Vector3, faces: Face[]): number {
  let highest = -Infinity;
  for (const face of faces) {
    if (!face.isFloor || !isNear(face, feet, FOOT, highest, feet.y + STEP)) continue;
    const strip = between(face.corners, "x", feet.x - FOOT, feet.x + FOOT);
    for (const { y } of between(strip, "z", feet.z - FOOT, feet.z + FOOT)) {
      if (y <= feet.y + STEP) highest = Math.max(highest, y);
    }
  }
  return highest;
}

function isNear({ box: { min, max } }: Face, { x, z }: Vector3, reach: number, low: number, high: number): boolean {
  return (
    max.y > low && min.y <= high && max.x > x - reach && min.x < x + reach && max.z > z - reach && min.z < z + reach
  );
}

function edges(polygon: Vector3[]): [Vector3, Vector3][] {
  return polygon.map((corner, index) => [corner, polygon[index + 1] ?? polygon[0] ?? corner]);
}

/** The part of a convex polygon that lies between two values along an axis. */
function between(polygon: Vector3[], axis: "x" | "y" | "z", low: number, high: number): Vector3[] {
  return where(
    where(polygon, (corner) => corner[axis] - low),
    (corner) => high - corner[axis],
  );
}

/** The part of a convex polygon where a linear function is not negative. */
function where(polygon: Vector3[], value: (corner: Vector3) => number): Vector3[] {
  const kept: Vector3[] = [];
  for (const [from, to] of edges(polygon)) {
    const [first, second] = [value(from), value(to)];
    if (first >= 0) kept.push(from);
    if (first >= 0 !== second >= 0) kept.push(from.clone().lerp(to, first / (first - second)));
  }
  return kept;
}

// How much of a scope can be seen from a point, by casting rays at what is drawn around it.

import {
  Box3,
  type BufferGeometry,
  DoubleSide,
  type Matrix4,
  Mesh,
  type Object3D,
  type Plane,
  Ray,
  Vector3,
} from "three";
import type { Scope } from "../tree/nodes";
import { copiesOf } from "./instances";
import { isShown } from "./models";
import { grown, matrixOf, pointOf } from "./scopes";
import { treeOf } from "./solids";

/** What is drawn within this many metres of a scope counts as its own. */
const SKIN = 0.03;
const UNIT = new Box3(new Vector3(), new Vector3(1, 1, 1));

export class Sight {
  readonly #copies: { geometry: BufferGeometry; toCity: Matrix4; box: Box3 }[] = [];
  readonly #scope: Scope;
  readonly #fromUnit: Matrix4;
  readonly #toUnit: Matrix4;

  /** Only the meshes that reach into `around` can be in the way. */
  constructor(scope: Scope, models: Object3D, around: Box3) {
    this.#scope = scope;
    const skinned = scope.size.map((side) => side + 2 * SKIN);
    this.#fromUnit = matrixOf(grown(scope, skinned));
    this.#toUnit = this.#fromUnit.clone().invert();
    models.traverse((mesh) => {
      if (!(mesh instanceof Mesh)) return;
      const { geometry } = mesh;
      for (const toCity of copiesOf(mesh, (box) => box.intersectsBox(around)))
        this.#copies.push({ geometry, toCity, box: geometry.boundingBox.clone().applyMatrix4(toCity) });
    });
  }

  /** From 0 to 1. It is 0 if the middle is hidden, or if the cut takes away even the scope's lowest metre. */
  share(eye: Vector3, planes: Plane[]): number {
    const scope = this.#scope;
    const heights = [0.5, Math.min(0.5, 1 / scope.size[1])];
    const middle = heights.map((y) => pointOf(scope, 0.5, y, 0.5)).find((point) => isShown(point, planes));
    if (!middle || !this.#sees(eye, middle, planes)) return 0;
    const others = [0, 1, 2, 3, 4, 5, 6, 7]
      .map((corner) => pointOf(scope, corner & 1 ? 0.75 : 0.25, corner & 2 ? 0.75 : 0.25, corner & 4 ? 0.75 : 0.25))
      .filter((point) => isShown(point, planes));
    return (1 + others.filter((point) => this.#sees(eye, point, planes)).length) / (1 + others.length);
  }

  #sees(eye: Vector3, point: Vector3, planes: Plane[]): boolean {
    const ray = new Ray(eye, point.clone().sub(eye).normalize());
    const entry = ray.clone().applyMatrix4(this.#toUnit).intersectBox(UNIT, new Vector3());
    const hit = this.#firstHit(ray, eye.distanceTo(point) + SKIN, planes);
    if (!hit || !entry) return true;
    // The back of a face is drawn only under a cut.
    return hit.distance >= entry.applyMatrix4(this.#fromUnit).distanceTo(eye) && (!hit.isBack || planes.length > 0);
  }

  #firstHit(ray: Ray, reach: number, planes: Plane[]): { distance: number; isBack: boolean } | null {
    let first = null;
    for (const { geometry, toCity, box } of this.#copies) {
      if (!ray.intersectsBox(box)) continue;
      const local = ray.clone().applyMatrix4(toCity.clone().invert());
      for (const { point, face } of treeOf(geometry).raycast(local, DoubleSide)) {
        const distance = point.applyMatrix4(toCity).distanceTo(ray.origin);
        if (distance < (first?.distance ?? reach) && isShown(point, planes))
          first = { distance, isBack: (face?.normal.dot(local.direction) ?? 0) > 0 };
      }
    }
    return first;
  }
}

// The triangles around a walker, in city coordinates. A mesh gets its search tree when a walker first comes near it.

import { Box3, type BufferGeometry, FrontSide, Matrix4, Mesh, type Object3D, Ray, Vector3 } from "three";
import { MeshBVH } from "three-mesh-bvh";
import { copiesOf } from "./instances";

export interface Face {
  corners: Vector3[];
  box: Box3;
  /** Whether it is level enough to stand on. */
  isFloor: boolean;
}

/** How far a walker may go before its faces are gathered again, and how far beyond that it can touch. */
const RANGE = 0.75;
const REACH = new Vector3(0.5, 2, 0.5);

// Copies of a model or a piece share a geometry, and so a tree. It goes when the geometry's tile does.
const trees = new WeakMap<BufferGeometry, MeshBVH>();

export function treeOf(geometry: BufferGeometry): MeshBVH {
  // Indirect, because primitives may share their indices, which must stay in order.
  const tree = trees.get(geometry) ?? new MeshBVH(geometry, { indirect: true, setBoundingBox: false });
  trees.set(geometry, tree);
  return tree;
}

export class Solids {
  readonly #modelsAt: (box: Box3) => Object3D[] | null;
  readonly #covered = new Box3();
  #faces: Face[] = [];

  constructor(modelsAt: (box: Box3) => Object3D[] | null) {
    this.#modelsAt = modelsAt;
  }

  /** All that a walker with its feet here can touch, or null while some of that has not loaded. */
  around(feet: Vector3): Face[] | null {
    if (this.#covered.containsPoint(feet)) return this.#faces;
    const covered = new Box3(feet.clone(), feet.clone()).expandByScalar(RANGE);
    const box = covered.clone().expandByVector(REACH);
    const models = this.#modelsAt(box);
    if (!models) return null;
    const faces: Face[] = [];
    for (const model of models) model.traverse((object) => object instanceof Mesh && gather(object, box, faces));
    this.#covered.copy(covered);
    this.#faces = faces;
    return faces;
  }
}

const toMesh = new Matrix4();
const local = new Box3();
const normal = new Vector3();

/** The height of each surface that faces up at a place, from the top down to `lowest`. */
export function surfacesAt(models: Object3D, { x, z }: Vector3, lowest = -Infinity): number[] {
  const heights: number[] = [];
  const column = new Box3(new Vector3(x, lowest, z), new Vector3(x, Infinity, z));
  const [ray, own] = [new Ray(), new Box3()];
  models.traverse((mesh) => {
    if (!(mesh instanceof Mesh)) return;
    for (const toCity of copiesOf(mesh, (box) => box.intersectsBox(column))) {
      const top = own.copy(mesh.geometry.boundingBox).applyMatrix4(toCity).max.y;
      ray.origin.set(x, top + 1, z);
      ray.direction.set(0, -1, 0);
      for (const { point } of treeOf(mesh.geometry).raycast(ray.applyMatrix4(toMesh.copy(toCity).invert()), FrontSide))
        heights.push(point.applyMatrix4(toCity).y);
    }
  });
  return heights.filter((height) => height >= lowest).sort((one, other) => other - one);
}

function gather(mesh: Mesh, box: Box3, faces: Face[]): void {
  for (const toCity of copiesOf(mesh, (own) => own.intersectsBox(box))) gatherCopy(mesh.geometry, toCity, box, faces);
}

function gatherCopy(geometry: BufferGeometry, toCity: Matrix4, box: Box3, faces: Face[]): void {
  local.copy(box).applyMatrix4(toMesh.copy(toCity).invert());
  treeOf(geometry).shapecast({
    intersectsBounds: (bounds) => bounds.intersectsBox(local),
    intersectsTriangle: (triangle) => {
      const corners = [triangle.a, triangle.b, triangle.c].map((corner) => corner.applyMatrix4(toCity).clone());
      const own = new Box3().setFromPoints(corners);
      if (own.intersectsBox(box))
        faces.push({ corners, box: own, isFloor: Math.abs(triangle.getNormal(normal).y) > 0.6 });
    },
  });
}

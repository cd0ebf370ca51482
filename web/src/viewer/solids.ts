// The triangles around a walker, in city coordinates. A mesh gets its search tree when a walker first comes near it.

import { Box3, type BufferGeometry, Matrix4, Mesh, type Object3D, Vector3 } from "three";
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

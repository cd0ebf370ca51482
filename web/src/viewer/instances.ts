// A mesh may be drawn many times, as GPU instances. The tile library knows nothing of those, so this fills in for it.

import { Box3, InstancedMesh, type Intersection, Matrix4, type Mesh, type Object3D } from "three";

const [matrix, box] = [new Matrix4(), new Box3()];

/** The matrix to the city of each copy of a mesh whose box there passes a test. A plain mesh has one copy. */
export function* copiesOf(mesh: Mesh, isWanted: (box: Box3) => boolean): Generator<Matrix4> {
  const { geometry, matrixWorld } = mesh;
  if (!geometry.boundingBox) geometry.computeBoundingBox();
  const passes = (own: Box3 | null, toCity: Matrix4) => own !== null && isWanted(box.copy(own).applyMatrix4(toCity));
  if (!(mesh instanceof InstancedMesh)) {
    if (passes(geometry.boundingBox, matrixWorld)) yield matrixWorld;
    return;
  }
  if (!mesh.boundingBox) mesh.computeBoundingBox();
  if (!passes(mesh.boundingBox, matrixWorld)) return;
  for (let copy = 0; copy < mesh.count; copy++) {
    mesh.getMatrixAt(copy, matrix);
    if (passes(geometry.boundingBox, matrix.premultiply(matrixWorld))) yield matrix.clone();
  }
}

/** The row of its file's table that a hit belongs to. An instance has one for all its vertices. */
export function rowOf({ object, instanceId, faceIndex, barycoord }: Intersection): number | null {
  if (instanceId === undefined) return object.userData.meshFeatures?.getFeatures(faceIndex, barycoord)[0] ?? null;
  return (object as Mesh).geometry.getAttribute("_FEATURE_ID_0")?.getX(instanceId) ?? null;
}

/** What a tile's instances take besides their geometry. */
export function instanceBytes(model: Object3D | null): number {
  return instancedIn(model).reduce((bytes, mesh) => bytes + mesh.instanceMatrix.array.byteLength, 0);
}

export function disposeInstances(model: Object3D | null): void {
  for (const mesh of instancedIn(model)) mesh.dispose();
}

function instancedIn(model: Object3D | null): InstancedMesh[] {
  return (model?.getObjectsByProperty("isInstancedMesh", true) ?? []) as InstancedMesh[];
}

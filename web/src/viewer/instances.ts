// A mesh may be drawn many times, as GPU instances.

import { Box3, InstancedMesh, Matrix4, type Mesh } from "three";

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

// What the viewer does with a tile's objects: prepares them to be drawn, and finds what a ray hits.

import {
  InstancedMesh,
  Light,
  Mesh,
  type MeshStandardMaterial,
  type Object3D,
  type Plane,
  type Raycaster,
  type Vector3,
} from "three";
import { idsOf, setIdsAside, shareSource } from "./memory";
import { Surface } from "./surface";

export interface Hit {
  point: Vector3;
  /** The node of the building or tile, which only the web profile knows. */
  id: string | null;
}

export function prepareModel(model: Object3D, cutPlanes: Plane[]): void {
  const lights: Light[] = [];
  // Instances need another shader, and a material that served both would look its own up again at each change.
  const [plain, instanced] = [new Map<MeshStandardMaterial, Surface>(), new Map<MeshStandardMaterial, Surface>()];
  model.traverse((object) => {
    // Nothing in a tile moves, and an interior has thousands of objects.
    object.updateMatrix();
    object.matrixAutoUpdate = false;
    if (object instanceof Light) lights.push(object);
    if (!(object instanceof Mesh)) return;
    const surfaces = object instanceof InstancedMesh ? instanced : plain;
    const surface = surfaces.get(object.material) ?? new Surface(object.material, cutPlanes);
    surfaces.set(object.material, surface);
    for (const texture of [surface.map, surface.normalMap, surface.emissiveMap]) shareSource(texture);
    setIdsAside(object.geometry);
    object.material = surface;
    object.castShadow = !surface.transparent;
    object.receiveShadow = true;
  });
  // A shard may have thousands of lamps, and a shader takes only a few.
  for (const light of lights) light.removeFromParent();
}

export function showBacks(models: Object3D, isShown: boolean): void {
  models.traverse((object) => object instanceof Mesh && (object.material as Surface).showBacks(isShown));
}

export function isShown(point: Vector3, cutPlanes: Plane[]): boolean {
  return !cutPlanes.length || cutPlanes.some((plane) => plane.distanceToPoint(point) >= 0);
}

/** The nearest thing on a ray that is not cut away. */
export function firstHit(ray: Raycaster, models: Object3D, cutPlanes: Plane[]): Hit | null {
  const hit = ray.intersectObject(models).find(({ point }) => isShown(point, cutPlanes));
  if (!hit) return null;
  const row = idsOf(hit.object as Mesh)?.getX(hit.instanceId ?? hit.face?.a ?? 0) ?? null;
  const { structuralMetadata } = hit.object.userData;
  return { point: hit.point, id: (row !== null && structuralMetadata.getPropertyTableData(0, row).id) || null };
}

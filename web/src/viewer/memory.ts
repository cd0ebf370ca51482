// Spares the graphics card what it need not hold, and counts and frees what the tile library overlooks.

import type { BufferAttribute, BufferGeometry, InstancedMesh, Mesh, Object3D, Texture } from "three";

/** The loader's names for the ids of vertices, and of instances. */
const IDS = ["_feature_id_0", "_FEATURE_ID_0"];
const idsOfGeometry = new WeakMap<BufferGeometry, BufferAttribute>();
const sources = new WeakMap<object, Texture["source"]>();

/** Only picking reads the ids, but every attribute of a geometry would be uploaded. */
export function setIdsAside(geometry: BufferGeometry): void {
  for (const name of IDS.filter((name) => geometry.hasAttribute(name))) {
    idsOfGeometry.set(geometry, geometry.getAttribute(name) as BufferAttribute);
    geometry.deleteAttribute(name);
  }
}

/** Rows of the file's table: one for each instance, or else for each vertex. Only the web profile has them. */
export function idsOf({ geometry }: Mesh): BufferAttribute | undefined {
  return idsOfGeometry.get(geometry);
}

/** Textures that have one source are uploaded once, and stay until the last of them is disposed of. */
export function shareSource(texture: Texture | null): void {
  if (!texture) return;
  const image = texture.image as object;
  texture.source = sources.get(image) ?? texture.source;
  sources.set(image, texture.source);
}

/** What a tile takes besides its geometry and textures. */
export function otherBytes(model: Object3D | null): number {
  const arrays = new Set(meshesIn(model).flatMap((mesh) => [idsOf(mesh)?.array, mesh.instanceMatrix?.array]));
  return [...arrays].reduce((bytes, array) => bytes + (array?.byteLength ?? 0), 0);
}

export function disposeInstances(model: Object3D): void {
  for (const mesh of meshesIn(model)) if (mesh.instanceMatrix) mesh.dispose();
}

function meshesIn(model: Object3D | null): (Mesh & Partial<Pick<InstancedMesh, "instanceMatrix">>)[] {
  return (model?.getObjectsByProperty("isMesh", true) ?? []) as Mesh[];
}

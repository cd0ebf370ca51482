// Bakes a Recast navigation mesh of a town, and prints the places that cannot be walked to from its start.
// Standard input is JSON, { triangles, bounds, start, places }: `triangles` is a file of 32-bit floats, nine to a
// triangle, and `bounds` a lowest and a highest corner.
import { readFileSync } from "node:fs";
import { init, NavMeshQuery } from "recast-navigation";
import { generateTiledNavMesh } from "recast-navigation/generators";

const [CELL, STEP] = [0.15, 0.05];
const CONFIG = {
  cs: CELL,
  ch: STEP,
  walkableRadius: Math.round(0.3 / CELL),
  walkableHeight: Math.round(1.8 / STEP),
  walkableClimb: Math.round(0.3 / STEP),
  walkableSlopeAngle: 45,
  maxEdgeLen: Math.round(12 / CELL),
  detailSampleDist: 12,
  detailSampleMaxError: 4,
  tileSize: 256,
  // A tile silently ignores all but 512 chunks of triangles.
  chunkyTriMeshTrisPerChunk: 1024,
};
// A place counts as reached if an agent can stand this near it.
const NEAR = { x: 0.4, y: 0.45, z: 0.4 };
const NO_LINK = 0xffffffff;

// Following the links between polygons has no limit on a path's length, as a search has.
function joinedTo(navMesh, first) {
  const joined = new Set([first]);
  for (const ref of joined) {
    const { tile, poly } = navMesh.getTileAndPolyByRefUnsafe(ref);
    for (let link = poly.firstLink(); link >>> 0 !== NO_LINK; link = tile.links(link).next()) {
      joined.add(tile.links(link).ref());
    }
  }
  return joined;
}

await init();
const town = JSON.parse(readFileSync(0, "utf8"));
const positions = new Float32Array(new Uint8Array(readFileSync(town.triangles)).buffer);
const indices = Uint32Array.from({ length: positions.length / 3 }, (_, index) => index);
const { success, navMesh, error } = generateTiledNavMesh(positions, indices, { ...CONFIG, bounds: town.bounds });
if (!success) throw new Error(error);
const query = new NavMeshQuery(navMesh);

function polygonAt([x, y, z]) {
  const { nearestRef, nearestPoint } = query.findNearestPoly({ x, y, z }, { halfExtents: NEAR });
  const isNear = nearestRef && Math.hypot(nearestPoint.x - x, nearestPoint.z - z) <= NEAR.x;
  return isNear && Math.abs(nearestPoint.y - y) <= NEAR.y ? nearestRef : 0;
}

if (!polygonAt(town.start)) throw new Error(`there is no ground at ${town.start}`);
const joined = joinedTo(navMesh, polygonAt(town.start));
console.log(JSON.stringify(town.places.flatMap((place, index) => (joined.has(polygonAt(place)) ? [] : [index]))));

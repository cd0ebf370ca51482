// Bakes a Recast navigation mesh for each scene, and prints for each a list of the rooms that no path reaches.
// Standard input is a JSON list of { triangles, bounds, start, rooms }: `triangles` is a file of 32-bit floats, nine
// to a triangle, and `bounds` and each room are a lowest and a highest corner.
import { readFileSync } from "node:fs";
import { init, NavMeshQuery } from "recast-navigation";
import { generateTiledNavMesh } from "recast-navigation/generators";

const CELL = 0.05;
const cells = (metres) => Math.round(metres / CELL);
const CONFIG = {
  cs: CELL,
  ch: CELL,
  walkableRadius: cells(0.3),
  walkableHeight: cells(1.8),
  walkableClimb: cells(0.3),
  walkableSlopeAngle: 45,
  maxEdgeLen: cells(12),
  detailSampleDist: 6,
  detailSampleMaxError: 1,
  // One mesh cannot index a tower's vertices, and a tile silently ignores all but 512 chunks of triangles.
  tileSize: 128,
  chunkyTriMeshTrisPerChunk: 4096,
};
const MOST_NODES = 65535;
const SPACING = 0.4;
const SNAP = { x: SPACING / 2, y: 0.2, z: SPACING / 2 };

function bake({ triangles, bounds }) {
  const positions = new Float32Array(new Uint8Array(readFileSync(triangles)).buffer);
  const indices = Uint32Array.from({ length: positions.length / 3 }, (_, index) => index);
  const { success, navMesh, error } = generateTiledNavMesh(positions, indices, { ...CONFIG, bounds });
  if (!success) throw new Error(error);
  return navMesh;
}

function snap(query, point) {
  const { success, nearestRef, nearestPoint } = query.findNearestPoly(point, { halfExtents: SNAP });
  return success && nearestRef ? { ref: nearestRef, point: nearestPoint } : null;
}

// A place on each polygon that lies on a room's floor, from the middle of the room outward.
function places(query, [low, high]) {
  const found = new Map();
  for (let x = low[0] + SPACING; x < high[0]; x += SPACING) {
    for (let z = low[2] + SPACING; z < high[2]; z += SPACING) {
      const place = snap(query, { x, y: low[1], z });
      const { x: px, y: py, z: pz } = place?.point ?? {};
      if (low[0] < px && px < high[0] && low[2] < pz && pz < high[2] && Math.abs(py - low[1]) <= SNAP.y) {
        found.set(place.ref, place);
      }
    }
  }
  const offset = ({ point }) => Math.hypot(2 * point.x - low[0] - high[0], 2 * point.z - low[2] - high[2]);
  return [...found.values()].sort((one, other) => offset(one) - offset(other));
}

// Detour also reports success for a partial path, which ends on some other polygon.
function isJoined(query, from, to) {
  const { success, polys } = query.findPath(from.ref, to.ref, from.point, to.point, { maxPathPolys: 8192 });
  const isComplete = success && polys.size > 0 && polys.get(polys.size - 1) === to.ref;
  polys.destroy();
  return isComplete;
}

function unreached(scene) {
  const navMesh = bake(scene);
  const query = new NavMeshQuery(navMesh, { maxNodes: MOST_NODES });
  const [x, y, z] = scene.start;
  const start = snap(query, { x, y, z });
  if (!start) throw new Error(`there is no ground at ${scene.start}`);
  const isReached = (room) => places(query, room).some((place) => isJoined(query, start, place));
  const missed = scene.rooms.flatMap((room, index) => (isReached(room) ? [] : [index]));
  query.destroy();
  navMesh.destroy();
  return missed;
}

await init();
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(unreached)));

// Bakes a Recast navigation mesh for each line of standard input, and answers with a line: for each of its floors, the
// polygons there that are joined to a start, each as six corners' x and z.
// A line is JSON, { triangles, bounds, radius, floors, starts }. `triangles` is a file of 32-bit floats, nine to a
// triangle, `bounds` a lowest and a highest corner, and `floors` heights. Each of `starts` is a list of points, of which
// the first that is on the mesh counts.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import * as rc from "recast-navigation";

const CELL = 0.05;
const cells = (metres) => Math.round(metres / CELL);
const [HEIGHT, CLIMB, SLOPE] = [cells(1.8), cells(0.3), 45];
// In cells: how far a polygon's edge may stray from the cells' outline.
const STRAY = 1;
const [CORNERS, NONE] = [6, 0xffff];

await rc.init();
const context = new rc.RecastBuildContext(false);

function must(succeeded, step) {
  if (!succeeded) throw new Error(`Recast could not ${step}`);
}

function voxels(path, [low, high]) {
  const file = readFileSync(path);
  const count = file.length / 36;
  const [points, corners, areas] = [new rc.VerticesArray(), new rc.TrianglesArray(), new rc.TriangleAreasArray()];
  points.copy(new Float32Array(file.buffer, file.byteOffset, 9 * count));
  corners.copy(new Int32Array(3 * count).map((_, index) => index));
  areas.copy(new Uint8Array(count));
  const field = rc.allocHeightfield();
  const [width, depth] = [0, 2].map((axis) => cells(high[axis] - low[axis]));
  must(rc.createHeightfield(context, field, width, depth, low, high, CELL, CELL), "make a height field");
  rc.markWalkableTriangles(context, SLOPE, points, 3 * count, corners, count, areas);
  must(rc.rasterizeTriangles(context, points, 3 * count, corners, areas, count, field, CLIMB), "rasterize");
  for (const array of [points, corners, areas]) array.destroy();
  rc.filterLowHangingWalkableObstacles(context, CLIMB, field);
  rc.filterLedgeSpans(context, HEIGHT, CLIMB, field);
  rc.filterWalkableLowHeightSpans(context, HEIGHT, field);
  const compact = rc.allocCompactHeightfield();
  must(rc.buildCompactHeightfield(context, HEIGHT, CLIMB, field, compact), "compact the height field");
  rc.freeHeightfield(field);
  return compact;
}

function bake({ triangles, bounds, radius, floors }) {
  const [low, high] = bounds;
  const compact = voxels(triangles, bounds);
  must(rc.erodeWalkableArea(context, Math.ceil(radius / CELL - 1e-6), compact), "erode");
  // Each floor is an area of its own, so no polygon runs on up the stairs, and none needs a detail mesh for its height.
  floors.forEach((y, index) => {
    rc.markBoxArea(context, [low[0], y - 0.1, low[2]], [high[0], y + 0.11, high[2]], index + 1, compact);
  });
  must(rc.buildRegionsMonotone(context, compact, 0, 0, 0), "build regions");
  const [contours, mesh] = [rc.allocContourSet(), rc.allocPolyMesh()];
  must(rc.buildContours(context, compact, STRAY, 0, contours), "build contours");
  must(rc.buildPolyMesh(context, contours, CORNERS, mesh), "build polygons");
  const vertex = (index) => low.map((least, axis) => least + CELL * mesh.verts(3 * index + axis));
  const polygons = Array.from({ length: mesh.npolys() }, (_, index) => {
    const row = Array.from({ length: 2 * CORNERS }, (_, place) => mesh.polys(2 * CORNERS * index + place));
    const used = (numbers) => numbers.filter((number) => number !== NONE);
    const corners = used(row.slice(0, CORNERS)).map(vertex);
    return { corners, neighbours: used(row.slice(CORNERS)), floor: mesh.areas(index) - 1 };
  });
  rc.freeCompactHeightfield(compact);
  rc.freeContourSet(contours);
  rc.freePolyMesh(mesh);
  return polygons;
}

function holds({ corners }, [x, y, z]) {
  const heights = corners.map((corner) => corner[1]);
  const isWithin = ([x0, , z0], index) => {
    const [x1, , z1] = corners[(index + 1) % corners.length];
    return (x1 - x0) * (z - z0) - (z1 - z0) * (x - x0) <= 1e-9;
  };
  return corners.every(isWithin) && Math.min(...heights) < y + 0.6 && Math.max(...heights) > y - 0.6;
}

function reached(scene) {
  const polygons = bake(scene);
  const under = (point) => polygons.find((polygon) => holds(polygon, point));
  const joined = new Set(scene.starts.flatMap((points) => points.map(under).find(Boolean) ?? []));
  const floors = scene.floors.map(() => []);
  for (const { corners, neighbours, floor } of joined) {
    for (const neighbour of neighbours) joined.add(polygons[neighbour]);
    for (let place = 0; place < CORNERS; place++) {
      const [x, , z] = corners[place] ?? corners[0];
      floors[floor]?.push(x, z);
    }
  }
  return floors;
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(reached(JSON.parse(line))));
}

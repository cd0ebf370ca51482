// The cut-away: which floors there are, and the planes behind which nothing is drawn.

import { type Box3, Plane, Vector3 } from "three";
import type { TreeNode } from "../tree";
import { BUILDINGS } from "../tree/nodes";
import type { Nearby } from "./nearby";
import { axesOf, boundsOf, matrixOf, pointOf } from "./scopes";

/** A storey's height where the tree has no `Floor`. */
const STOREY = 3;
const MOST_FLOORS = 200;
/** Eaves and balconies reach this far from a building's scope. */
const OVERHANG = 1.6;
/** How far a neighbour's centre, or a floor that stands for all the others, is looked for. */
const NEIGHBOURHOOD = 60;

/** What can be cut: one building, or everything. */
export interface Floors {
  building: TreeNode | null;
  count: number;
  /** For the cut above a level, in a view of this point. */
  planes(level: number, at: Vector3): Promise<Plane[]>;
}

/** Everything is cut at the height of the floor that is nearest to the middle of the view. */
export function allFloors(bounds: Box3, nearby: Nearby): Floors {
  const base = Math.max(0, bounds.min.y);
  return {
    building: null,
    count: countIn(bounds.max.y - base),
    planes: async (level, at) => {
      const floor = await nearby.nearest(at, NEIGHBOURHOOD, "Floor", `level=${level}`);
      return [above(floor, base + level * STOREY)];
    },
  };
}

export async function floorsOf(building: TreeNode, nearby: Nearby): Promise<Floors> {
  const box = boundsOf(building);
  const [inside, around] = await Promise.all([
    nearby.within(box, ["Floor"]),
    nearby.within(box.clone().expandByScalar(NEIGHBOURHOOD), BUILDINGS),
  ]);
  const own = inside.filter((floor) => covers(building, pointOf(floor, 0.5, 0, 0.5)));
  const floors = [...new Map(own.map((floor) => [floor.origin[1].toFixed(2), floor])).values()];
  floors.sort((one, other) => one.origin[1] - other.origin[1]);
  const middle = pointOf(building, 0.5, 0, 0.5);
  const sides = sidesOf(
    building,
    around.filter((other) => !covers(other, middle)),
  );
  // A footprint's scope is flat.
  const height = Math.max(building.size[1], Number(building.attributes.height) || 0);
  return {
    building,
    count: floors.length || countIn(height),
    planes: async (level) => [above(floors[level], box.min.y + level * STOREY), ...sides],
  };
}

function countIn(height: number): number {
  return Math.min(Math.floor(height / STOREY), MOST_FLOORS);
}

/** Under the lintels, so that doorways show as gaps. */
function above(floor: TreeNode | undefined, otherwise: number): Plane {
  const height = floor ? floor.origin[1] + Math.min(1.9, 0.65 * floor.size[1]) : otherwise + 1.9;
  return new Plane(new Vector3(0, -1, 0), height);
}

/** Planes that face away from a building. They take in what overhangs, except where a neighbour stands. */
function sidesOf(building: TreeNode, neighbours: TreeNode[]): Plane[] {
  const [across, , front] = axesOf(building);
  const sides: [Vector3, Vector3][] = [
    [across, pointOf(building, 1, 0, 0.5)],
    [across.clone().negate(), pointOf(building, 0, 0, 0.5)],
    [front, pointOf(building, 0.5, 0, 1)],
    [front.clone().negate(), pointOf(building, 0.5, 0, 0)],
  ];
  return sides.map(([outward, middle]) => {
    const beyond = (metres: number) => middle.clone().addScaledVector(outward, metres);
    const isShared = neighbours.some((other) => covers(other, beyond(OVERHANG)));
    return new Plane().setFromNormalAndCoplanarPoint(outward, beyond(isShared ? -0.003 : OVERHANG));
  });
}

/** Whether a point is in a scope, seen from above. */
function covers(node: TreeNode, point: Vector3): boolean {
  const { x, z } = point.clone().applyMatrix4(matrixOf(node).invert());
  return x >= 0 && x <= 1 && z >= 0 && z <= 1;
}

// Where a walk starts.

import { Box3, Vector3 } from "three";
import type { View } from "./address";
import type { Nearby } from "./nearby";
import { axesOf, pointOf } from "./scopes";
import { EYE_HEIGHT } from "./walk";
import type { World } from "./world";

const REACH = 60;
const DOORSTEP = 4;
const CLEARANCE = 2;
/** Metres by which sloping ground may differ from a node that stands on it, or from a door that opens on it. */
const SLOPE = 2;
const STEP = 0.3;

/**
 * At the `Spawn` nearest to what a view looks at, or else before the nearest `Entrance`, or else on the first open
 * ground towards the eye.
 */
export async function startNear(view: View, nearby: Nearby, world: World): Promise<View> {
  const plain = world.stream.bounds.min.y;
  const at = world.hasGround ? view.at.clone() : view.at.clone().setY(plain);
  const back = view.eye.clone().sub(at).setY(0);
  if (back.lengthSq() === 0) back.z = 1;
  back.normalize();
  const heightAt = (place: Vector3) => world.surfacesAt(place)[0] ?? -Infinity;

  const spawn = await nearby.nearest(at, REACH, { name: "Spawn" });
  if (spawn) {
    const mark = pointOf(spawn, 0.5, 0, 0.5);
    // A spawn may be a step from a wall, so look along its pavement.
    const [along] = axesOf(spawn);
    const feet = (world.hasGround && (await onTheGround(mark, world))) || mark;
    return standing(feet, along.dot(back) > 0 ? along.negate() : along);
  }
  const entrance = await nearby.nearest(at, REACH, { role: "entrance" });
  if (entrance) {
    const [, , outward] = axesOf(entrance);
    const doorstep = pointOf(entrance, 0.5, 0, 1).addScaledVector(outward, DOORSTEP);
    const feet = world.hasGround ? await onTheGround(doorstep, world) : doorstep;
    if (feet && heightAt(feet) < feet.y + STEP) return standing(feet, outward.negate());
  }
  if (world.hasGround) await world.load(new Box3().expandByPoint(at).expandByScalar(REACH));
  // Beyond the edge of a result's own ground there is none, and no place is open.
  const groundAt = (place: Vector3) => (world.hasGround ? (world.surfacesAt(place).at(-1) ?? -Infinity) : plain);
  const place = (metres: number) => at.clone().addScaledVector(back, metres);
  for (let metres = CLEARANCE; metres < REACH; metres += CLEARANCE) {
    const feet = place(metres + 0.5);
    const wanted = [place(metres - CLEARANCE / 2), place(metres), ...(world.hasGround ? [feet] : [])];
    if (wanted.every((there) => heightAt(there) < groundAt(there) + STEP))
      return standing(feet.setY(groundAt(feet)), back.clone().negate());
  }
  return standing(at.clone().setY(Math.max(plain, heightAt(at))), back.negate());
}

/** The point on the surface that is just above or below a place, once that is there in full detail. */
async function onTheGround(place: Vector3, world: World): Promise<Vector3 | undefined> {
  await world.load(new Box3().expandByPoint(place).expandByScalar(1));
  const gap = (height: number) => Math.abs(height - place.y);
  const [height] = world.surfacesAt(place).sort((one, other) => gap(one) - gap(other));
  return height !== undefined && gap(height) < SLOPE ? place.clone().setY(height) : undefined;
}

function standing(feet: Vector3, facing: Vector3): View {
  const eye = new Vector3(0, EYE_HEIGHT, 0).add(feet);
  return { eye, at: facing.clone().setY(-0.1).add(eye) };
}

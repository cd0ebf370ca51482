/** Places on the plan, as x and z in city coordinates. North is up, so z grows down the page, as SVG's y does. */

export type Point = [x: number, z: number];
/** The least x and z, and the greatest. */
export type Area = [number, number, number, number];

export function distance(one: Point, other: Point): number {
  return Math.hypot(one[0] - other[0], one[1] - other[1]);
}

export function middle(one: Point, other: Point): Point {
  return [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];
}

export function sidesOf(points: Point[], isClosed: boolean): [Point, Point][] {
  const sides = points.map((point, index): [Point, Point] => [point, points[(index + 1) % points.length] ?? point]);
  return isClosed ? sides : sides.slice(0, -1);
}

/** The index of the nearest point, or -1 if none is within reach. */
export function nearest(points: Point[], to: Point, reach: number): number {
  const distances = points.map((point) => distance(point, to));
  const least = distances.reduce((one, other) => Math.min(one, other), reach);
  return distances.indexOf(least);
}

export function isInside(polygon: Point[], [x, z]: Point): boolean {
  const crosses = ([[x0, z0], [x1, z1]]: [Point, Point]) =>
    z0 > z !== z1 > z && x < x0 + ((z - z0) * (x1 - x0)) / (z1 - z0);
  return sidesOf(polygon, true).filter(crosses).length % 2 === 1;
}

export function isAlong(line: Point[], point: Point, reach: number): boolean {
  return sidesOf(line, false).some(([[x0, z0], [x1, z1]]) => {
    const [dx, dz] = [x1 - x0, z1 - z0];
    const along = ((point[0] - x0) * dx + (point[1] - z0) * dz) / (dx * dx + dz * dz || 1);
    const share = Math.min(1, Math.max(0, along));
    return distance([x0 + share * dx, z0 + share * dz], point) <= reach;
  });
}

export function rectangle([x0, z0]: Point, [x1, z1]: Point): Point[] {
  return [
    [x0, z0],
    [x1, z0],
    [x1, z1],
    [x0, z1],
  ];
}

export function areaAround(points: Point[]): Area | null {
  const widen = ([x0, z0, x1, z1]: Area, [x, z]: Point): Area => [
    Math.min(x0, x),
    Math.min(z0, z),
    Math.max(x1, x),
    Math.max(z1, z),
  ];
  return points.length ? points.reduce(widen, [Infinity, Infinity, -Infinity, -Infinity]) : null;
}

/** Draws the figures, and the pen's handles, above the backdrop. */

import { colourOf, type Figure, isZone } from "./figures";
import type { Frame } from "./frame";
import type { Pen } from "./pen";
import { middle, type Point, sidesOf } from "./points";
import { svg, trace } from "./svg";

/** More would hide the figure. They can still be dragged. */
const MOST_HANDLES = 200;

export function figureLayer(pen: Pen, { scale }: Frame): SVGElement[] {
  const label = ([x, y]: Point, text: string) =>
    svg("text", { transform: `translate(${x} ${y}) scale(${scale})` }, text);
  const above = ([x, z]: Point): Point => [x, z - 14 * scale];
  const { zones, streets } = pen.figures;
  const shape = (figure: Figure) => {
    const kind = `${isZone(figure) ? "zone" : "own-street"} ${figure === pen.chosen ? "chosen" : ""}`;
    return svg("path", { class: kind, d: trace(figure.points, isZone(figure)), color: colourOf(figure) });
  };
  return [
    ...pen.figures.all.map(shape),
    ...zones.map(({ points, set }, index) => label(meanOf(points), `${index + 1} ${set.district ?? ""}`)),
    ...streets.map(({ points, name }, index) => label(above(halfway(points)), name ?? `Street ${index + 1}`)),
  ];
}

export function penLayer(pen: Pen, { scale }: Frame): SVGElement[] {
  const dot = ([cx, cy]: Point, pixels: number, kind: string) =>
    svg("circle", { cx, cy, r: pixels * scale, class: kind });
  const { chosen, cursor, begun } = pen;
  const corners = chosen && chosen.points.length <= MOST_HANDLES ? chosen.points : [];
  const sides = sidesOf(corners, chosen !== null && isZone(chosen));
  const cross = ([x, z]: Point) => `M${x - 14 * scale},${z}h${28 * scale}M${x},${z - 14 * scale}v${28 * scale}`;
  return [
    svg("path", { class: `begun ${pen.tool}`, d: trace(pen.outline, pen.tool !== "street") }),
    ...sides.map((side) => dot(middle(...side), 3.5, "handle between")),
    ...[...corners, ...begun].map((point, index) => dot(point, 5.5, index === pen.corner ? "handle chosen" : "handle")),
    svg("path", { class: "cross", d: cursor ? cross(cursor) : "" }),
  ];
}

function meanOf(points: Point[]): Point {
  const mean = (axis: 0 | 1) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return [mean(0), mean(1)];
}

function halfway(points: Point[]): Point {
  const first = Math.floor(points.length / 2) - 1;
  return meanOf(points.slice(first, first + 2));
}

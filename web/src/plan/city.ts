/** The top view of a job's result: its streets and water, or the outlines of its footprints. */

import { api, type Page, path } from "../api";
import type { Job, StreetPage, TreeNode } from "../wire";
import { type Area, areaAround, type Point } from "./points";
import { svg, trace } from "./svg";

const MOST_PAGES = 8;

export interface CityView {
  shapes: SVGElement[];
  area: Area | null;
  /** Whether nothing was left out for being too much. */
  isWhole: boolean;
  credit: string | null;
}

/** With an area, only what lies there. */
export async function cityView({ id, summary }: Job, area: Area | null, signal: AbortSignal): Promise<CityView> {
  const query = { limit: 1000, area: area?.join(",") };
  const nodes = (name: string, kind: string) => outlines(id, { ...query, name }, kind, signal);
  if (summary.kind === "footprints") return nodes(summary.goal, "outlines");
  const view = await streets(id, query, signal);
  // Water is only in the parse trees, which are too much to read where even the streets are.
  if (summary.kind === "town" && view.isWhole) view.shapes.unshift(...(await nodes("Water", "water")).shapes);
  return view;
}

async function outlines(job: string, query: object, kind: string, signal: AbortSignal): Promise<CityView> {
  const pages = await some<Page<TreeNode>>(path`/v1/jobs/${job}/nodes`, query, signal);
  const rings = pages.flatMap(({ items }) => items.flatMap(ringsOf));
  const shapes = [svg("path", { class: kind, d: rings.map((ring) => trace(ring, true)).join("") })];
  return { shapes, area: areaAround(rings.flat()), isWhole: !pages.at(-1)?.next, credit: null };
}

async function streets(job: string, query: object, signal: AbortSignal): Promise<CityView> {
  const pages = await some<StreetPage>(path`/v1/jobs/${job}/streets`, query, signal);
  const byWidth = new Map<number, Point[][]>();
  for (const { width, points } of pages.flatMap(({ items }) => items)) {
    const lines = byWidth.get(Math.round(width)) ?? [];
    byWidth.set(Math.round(width), lines);
    lines.push(points.map(fromAbove));
  }
  // A hairline keeps a street in sight where its width is less than a pixel.
  const shapes = [...byWidth].flatMap(([width, lines]) => {
    const d = lines.map((line) => trace(line)).join("");
    return [svg("path", { class: "streets", d, "stroke-width": width }), svg("path", { class: "streets thin", d })];
  });
  const all = areaAround([...byWidth.values()].flat(2));
  return { shapes, area: all, isWhole: !pages.at(-1)?.next, credit: pages[0]?.credit ?? null };
}

async function some<Found extends { next: string | null }>(address: string, query: object, signal: AbortSignal) {
  const pages: Found[] = [];
  do pages.push(await api.get<Found>(address, { query: { ...query, cursor: pages.at(-1)?.next }, signal }));
  while (pages.at(-1)?.next && pages.length < MOST_PAGES);
  return pages;
}

function fromAbove([x = 0, , z = 0]: number[]): Point {
  return [x, z];
}

function ringsOf({ outline, origin, axes: [right = [], , ahead = []], size: [width = 0, , depth = 0] }: TreeNode) {
  if (outline) return outline.flat().map((ring) => ring.map(fromAbove));
  const corner = (across: number, along: number) =>
    fromAbove(origin.map((start, axis) => start + across * (right[axis] ?? 0) + along * (ahead[axis] ?? 0)));
  return [[corner(0, 0), corner(width, 0), corner(width, depth), corner(0, depth)]];
}

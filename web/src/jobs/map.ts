/** A job's shards from above, north up. Where there are too many to see, one cell stands for a block of them. */

import { ApiError, api, path } from "../api";
import { fill, h } from "../dom";
import { number } from "../ui/format";
import type { Job, ShardMap } from "../wire";

const WIDTH = 1_400;
const HEIGHT = 720;
const SMALLEST_CELL = 4;
const LARGEST_CELL = 140;
const WAITING_ALPHA = 0.16;

interface Layout {
  columns: number;
  rows: number;
  /** How many regions a cell's side spans. */
  block: number;
  cellOfShard: Uint32Array;
  shardsInCell: Uint32Array;
}

function layOut(regions: [number, number][]): Layout {
  let [west, east, south, north] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const [x, y] of regions) {
    [west, east, south, north] = [Math.min(west, x), Math.max(east, x), Math.min(south, y), Math.max(north, y)];
  }
  const [across, down] = [east - west + 1, north - south + 1];
  const block = Math.ceil(SMALLEST_CELL * Math.max(across / WIDTH, down / HEIGHT));
  const [columns, rows] = [Math.ceil(across / block), Math.ceil(down / block)];
  const cellOfShard = Uint32Array.from(
    regions,
    ([x, y]) => Math.floor((north - y) / block) * columns + Math.floor((x - west) / block),
  );
  return { columns, rows, block, cellOfShard, shardsInCell: tally(cellOfShard, columns * rows, () => true) };
}

function tally(cellOfShard: Uint32Array, cells: number, counts: (shard: number) => boolean): Uint32Array {
  const sums = new Uint32Array(cells);
  cellOfShard.forEach((cell, shard) => {
    if (counts(shard)) sums[cell] = (sums[cell] ?? 0) + 1;
  });
  return sums;
}

function paint(canvas: HTMLCanvasElement, { columns, rows, cellOfShard, shardsInCell }: Layout, base64: string): void {
  const bits = atob(base64);
  const done = tally(
    cellOfShard,
    columns * rows,
    (shard) => (bits.charCodeAt(shard >> 3) & (128 >> (shard & 7))) !== 0,
  );
  const side = Math.floor(Math.min(WIDTH / columns, HEIGHT / rows, LARGEST_CELL));
  const gap = side < 12 ? 0 : Math.max(2, Math.round(side / 16));
  [canvas.width, canvas.height] = [WIDTH, rows * side];
  const left = Math.floor((WIDTH - columns * side) / 2);
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.fillStyle = getComputedStyle(document.documentElement).getPropertyValue("--map");
  shardsInCell.forEach((shards, cell) => {
    if (!shards) return;
    pen.globalAlpha = WAITING_ALPHA + ((1 - WAITING_ALPHA) * (done[cell] ?? 0)) / shards;
    pen.fillRect(left + (cell % columns) * side, Math.floor(cell / columns) * side, side - gap, side - gap);
  });
}

export function shardMap(signal: AbortSignal) {
  const canvas = h("canvas", { role: "img", hidden: true });
  const caption = h("p", { class: "help" });
  let layout: Layout | null = null;
  let drawn = "";

  async function update({ id, shards, retries, ended_at }: Job): Promise<void> {
    const progress = `${retries} ${shards.done} ${shards.total}`;
    if (!shards.total)
      fill(
        caption,
        ended_at ? "The job ended before it was planned." : "The map appears once a worker has planned the job.",
      );
    if (!shards.total || progress === drawn) return;
    try {
      const found = await api.get<ShardMap>(path`/v1/jobs/${id}/shards`, { query: { regions: !layout }, signal });
      layout ??= layOut(found.regions ?? []);
      paint(canvas, layout, found.done);
      canvas.hidden = false;
      canvas.ariaLabel = `Map of the shards: ${number(shards.done)} of ${number(shards.total)} done`;
      const cell = layout.block === 1 ? "a shard" : `${layout.block} × ${layout.block} shards`;
      fill(caption, `North is up. Each square is ${cell}, and fills in when that is done.`);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 410)) throw error;
      fill(caption, "The map is no longer kept.");
    }
    drawn = progress;
  }

  return { element: h("div", { class: "shard-map" }, canvas, caption), update };
}

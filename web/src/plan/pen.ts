/** What clicks and drags do to the figures, whether they come from a mouse, a finger or the keys. */

import { type Figure, type Figures, isZone } from "./figures";
import type { Frame } from "./frame";
import { distance, isAlong, isInside, middle, nearest, type Point, rectangle, sidesOf } from "./points";

export type Tool = "select" | "polygon" | "rectangle" | "street";

/** Something that has been picked up. */
export interface Grip {
  move(to: Point): void;
  drop(): void;
  cancel(): void;
}

export class Pen {
  tool: Tool = "select";
  /** The corners of the figure that is being drawn. */
  begun: Point[] = [];
  chosen: Figure | null = null;
  /** One of the chosen figure's, or -1. */
  corner = -1;
  /** Where the pointer is, or the keys' cross. */
  cursor: Point | null = null;

  /** `onChange` is called when a change is whole. */
  constructor(
    readonly figures: Figures,
    private readonly frame: Frame,
    private readonly onChange: () => void,
  ) {}

  get canFinish(): boolean {
    return this.begun.length >= (this.tool === "street" ? 2 : 3);
  }

  /** The figure that is being drawn, as it would be with a corner at the cursor. */
  get outline(): Point[] {
    const [first] = this.begun;
    if (!first || !this.cursor) return this.begun;
    return this.tool === "rectangle" ? rectangle(first, this.cursor) : [...this.begun, this.cursor];
  }

  use(tool: Tool): void {
    this.tool = tool;
    this.begun = [];
    if (tool !== "select") this.choose(null);
  }

  choose(figure: Figure | null, corner = -1): void {
    this.chosen = figure;
    this.corner = corner;
  }

  /** `reach` is how many metres from a thing still hit it. */
  click(place: Point, reach: number): void {
    const [point, first, last] = [this.frame.round(place), this.begun[0], this.begun.at(-1)];
    if (this.tool === "select") {
      const corner = nearest(this.chosen?.points ?? [], place, reach);
      if (corner >= 0) this.corner = corner;
      else this.choose(this.#figureAt(place, reach));
    } else if (!first || !last) this.begun = [point];
    else if (this.tool === "rectangle") {
      if (point[0] !== first[0] && point[1] !== first[1]) this.#add(rectangle(first, point));
    } else if (distance(last, place) <= reach || (this.tool === "polygon" && distance(first, place) <= reach))
      this.finish();
    else this.begun.push(point);
  }

  finish(): void {
    if (this.canFinish) this.#add(this.begun);
  }

  /** Picks up what a drag from a place would move, if anything. */
  grip(place: Point, reach: number): Grip | null {
    if (this.tool === "rectangle") return this.#rectangleFrom(place, reach);
    const figure = this.chosen;
    if (!figure) return null;
    const before = figure.points;
    const middles = sidesOf(before, isZone(figure)).map((side) => this.frame.round(middle(...side)));
    const [corner, side] = [nearest(before, place, reach), nearest(middles, place, reach)];
    if (corner < 0 && side < 0 && !covers(figure, place, reach)) return null;
    const start = corner < 0 && side >= 0 ? before.toSpliced(side + 1, 0, middles[side] ?? place) : before;
    const held = corner < 0 && side >= 0 ? side + 1 : corner;
    this.choose(figure, held);
    figure.points = start;
    return {
      move: (to) => {
        const moved = ([x, z]: Point) => this.frame.round([x + to[0] - place[0], z + to[1] - place[1]]);
        figure.points = start.map((point, index) => (held < 0 || index === held ? moved(point) : point));
      },
      drop: this.onChange,
      cancel: () => {
        figure.points = before;
        this.corner = -1;
      },
    };
  }

  /** The last corner that was drawn, or the chosen corner if its figure can spare it, or else the chosen figure. */
  erase(): void {
    const figure = this.chosen;
    if (this.begun.pop() || !figure) return;
    if (this.canSpareCorner) {
      figure.points = figure.points.toSpliced(this.corner, 1);
      this.corner = -1;
      this.onChange();
    } else this.remove(figure);
  }

  get canSpareCorner(): boolean {
    return this.chosen !== null && this.corner >= 0 && this.chosen.points.length > (isZone(this.chosen) ? 3 : 2);
  }

  remove(figure: Figure): void {
    this.figures.remove(figure);
    this.choose(null);
    this.onChange();
  }

  undo(): void {
    if (this.begun.pop()) return;
    this.figures.undo();
    this.choose(null);
    this.onChange();
  }

  redo(): void {
    this.figures.redo();
    this.choose(null);
    this.onChange();
  }

  #figureAt(place: Point, reach: number): Figure | null {
    return this.figures.all.findLast((figure) => covers(figure, place, reach)) ?? null;
  }

  #rectangleFrom(place: Point, reach: number): Grip {
    this.begun = [this.frame.round(place)];
    let end = place;
    return { move: (to) => (end = to), drop: () => this.click(end, reach), cancel: () => this.use("rectangle") };
  }

  /** A new zone is of the same district as the one before it. */
  #add(points: Point[]): void {
    const district = this.figures.zones.at(-1)?.set.district ?? "centre";
    const figure = this.tool === "street" ? { points } : { points, set: { district } };
    this.figures.add(figure);
    this.use("select");
    this.choose(figure);
    this.onChange();
  }
}

function covers(figure: Figure, place: Point, reach: number): boolean {
  return isZone(figure) ? isInside(figure.points, place) : isAlong(figure.points, place, reach);
}

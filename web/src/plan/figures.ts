/** What is drawn on the plan: a spec's zones, and a town's own streets. Changes to them can be undone. */

import { read, write } from "../draft/controls";
import type { Spec } from "../draft/draft";
import type { Point } from "./points";

export interface Zone {
  points: Point[];
  set: Record<string, unknown>;
}

export interface OwnStreet {
  points: Point[];
  name?: string;
  width?: number;
}

export type Figure = Zone | OwnStreet;

export const DISTRICTS = new Map([
  ["suburb", "#e2b93b"],
  ["town", "#e8833a"],
  ["centre", "#d9485f"],
  ["downtown", "#8657c9"],
  ["park", "#3fa45b"],
]);

export function isZone(figure: Figure): figure is Zone {
  return "set" in figure;
}

export function colourOf(figure: Figure): string {
  return isZone(figure) ? (DISTRICTS.get(String(figure.set.district)) ?? "#3d8fd1") : "var(--text)";
}

export class Figures {
  /** Only a town takes streets. */
  hasStreets = false;
  #saved: string;
  readonly #before: string[] = [];
  readonly #after: string[] = [];

  constructor(private readonly spec: Spec) {
    this.#saved = this.#text;
  }

  get zones(): Zone[] {
    return this.#list("zoning.zones");
  }

  get streets(): OwnStreet[] {
    return this.hasStreets ? this.#list("town.streets") : [];
  }

  /** From the lowest to the one on top. */
  get all(): Figure[] {
    return [...this.zones, ...this.streets];
  }

  get canUndo(): boolean {
    return this.#before.length > 0;
  }

  get canRedo(): boolean {
    return this.#after.length > 0;
  }

  add(figure: Figure): void {
    const key = keyOf(figure);
    this.#write(key, [...this.#list<Figure>(key), figure]);
  }

  remove(figure: Figure): void {
    const key = keyOf(figure);
    this.#write(
      key,
      this.#list<Figure>(key).filter((other) => other !== figure),
    );
  }

  /** Makes one step of all that has changed since the last, and says whether anything has. */
  record(): boolean {
    if (this.#text === this.#saved) return false;
    this.#before.push(this.#saved);
    this.#after.length = 0;
    this.#saved = this.#text;
    return true;
  }

  undo(): void {
    this.#step(this.#before, this.#after);
  }

  redo(): void {
    this.#step(this.#after, this.#before);
  }

  #step(from: string[], to: string[]): void {
    this.record();
    const text = from.pop();
    if (text === undefined) return;
    to.push(this.#saved);
    this.#saved = text;
    const [zones, streets] = JSON.parse(text);
    this.#write("zoning.zones", zones);
    this.#write("town.streets", streets);
  }

  get #text(): string {
    return JSON.stringify([this.#list("zoning.zones"), this.#list("town.streets")]);
  }

  #list<Item>(key: string): Item[] {
    return (read(this.spec, key) as Item[] | undefined) ?? [];
  }

  #write(key: string, list: Figure[]): void {
    if (list.length || this.#list(key).length) write(this.spec, key, list.length ? list : undefined);
  }
}

function keyOf(figure: Figure): string {
  return isZone(figure) ? "zoning.zones" : "town.streets";
}

/** The part of the city that the plan shows. */

import type { Area, Point } from "./points";

const METRES_A_PIXEL = { least: 0.01, most: 400 };

export class Frame {
  centre: Point = [0, 0];
  /** Metres to a pixel. */
  scale = 1;

  constructor(private readonly element: Element) {}

  get area(): Area {
    const [x, z] = this.centre;
    const [across, down] = [(this.element.clientWidth * this.scale) / 2, (this.element.clientHeight * this.scale) / 2];
    return [x - across, z - down, x + across, z + down];
  }

  fit([x0, z0, x1, z1]: Area): void {
    const { clientWidth, clientHeight } = this.element;
    this.centre = [(x0 + x1) / 2, (z0 + z1) / 2];
    this.#setScale(1.12 * Math.max((x1 - x0) / (clientWidth || 1), (z1 - z0) / (clientHeight || 1)));
  }

  /** The place under a pointer. */
  at({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const [x, z] = this.centre;
    return [x + (clientX - left - width / 2) * this.scale, z + (clientY - top - height / 2) * this.scale];
  }

  /** Without digits that are finer than a pixel. */
  round([x, z]: Point): Point {
    const digits = Math.max(0, -Math.floor(Math.log10(4 * this.scale)));
    return [Number(x.toFixed(digits)) + 0, Number(z.toFixed(digits)) + 0];
  }

  /** Moves the city so that the place `from` comes to where `to` is now. */
  slide(from: Point, to: Point): void {
    this.centre = [this.centre[0] + from[0] - to[0], this.centre[1] + from[1] - to[1]];
  }

  zoom(factor: number, [x, z]: Point = this.centre): void {
    const before = this.scale;
    this.#setScale(before / factor);
    const share = this.scale / before;
    this.centre = [x + (this.centre[0] - x) * share, z + (this.centre[1] - z) * share];
  }

  /** Moves as little as it takes to show a place. */
  reveal(point: Point): void {
    const [[x0, z0, x1, z1], edge] = [this.area, 16 * this.scale];
    const within = (value: number, low: number, high: number) => Math.min(high - edge, Math.max(low + edge, value));
    this.slide(point, [within(point[0], x0, x1), within(point[1], z0, z1)]);
  }

  #setScale(scale: number): void {
    this.scale = Math.min(METRES_A_PIXEL.most, Math.max(METRES_A_PIXEL.least, scale));
  }
}

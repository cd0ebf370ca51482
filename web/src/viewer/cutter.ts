// Keeps the cut, and the toolbar's list of floors, in step with the chosen node.

import type { TreeNode } from "../tree";
import type { Chrome } from "./chrome";
import { allFloors, type Floors, floorsOf } from "./cut";
import type { Nearby } from "./nearby";
import type { World } from "./world";

export class Cutter {
  /** The highest floor that is shown, or null for no cut. */
  level: number | null = null;
  #node: TreeNode | null = null;
  #floors: Floors | null = null;
  #turn = 0;

  constructor(
    private readonly world: World,
    private readonly chrome: Chrome,
    private readonly nearby: Nearby,
  ) {}

  choose(node: TreeNode | null): Promise<void> {
    this.#node = node;
    this.#floors = null;
    return this.cutAbove(this.level);
  }

  async cutAbove(level: number | null): Promise<void> {
    const { world } = this;
    const turn = ++this.#turn;
    this.level = level;
    if (!world.view) return;
    const floors = this.#floors ?? (await this.#findFloors());
    const shown = level === null || !floors.count ? null : Math.min(level, floors.count - 1);
    const planes = shown === null ? [] : await floors.planes(shown, world.view.at);
    if (turn !== this.#turn) return;
    this.#floors = floors;
    this.chrome.showFloors(floors.count, floors.building !== null, shown);
    world.cut(planes, floors.building);
  }

  async #findFloors(): Promise<Floors> {
    const building = this.#node && (await this.nearby.buildingOf(this.#node));
    return building ? floorsOf(building, this.nearby) : allFloors(this.world.stream.bounds, this.nearby);
  }
}

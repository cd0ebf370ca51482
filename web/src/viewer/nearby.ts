// What the viewer asks of the parse tree.

import { Box3, type Vector3 } from "three";
import { type Filters, type NodePage, type Nodes, near, type Scope, START, type TreeNode } from "../tree/nodes";
import { boundsOf, pointOf } from "./scopes";

const MOST_NODES = 3000;

export class Nearby {
  constructor(
    private readonly nodes: Nodes,
    private readonly signal: AbortSignal,
  ) {}

  /** The nodes that pass some filters, and whose centres are in a box's column. */
  within({ min, max }: Box3, filters: Filters): Promise<TreeNode[]> {
    return this.#find({ ...filters, area: [min.x, min.z, max.x, max.z].join(",") });
  }

  async nearest(point: Vector3, reach: number, filters: Filters): Promise<TreeNode | undefined> {
    const nodes = await this.within(new Box3().expandByPoint(point).expandByScalar(reach), filters);
    const distance = (node: TreeNode) => pointOf(node, 0.5, 0, 0.5).distanceTo(point);
    return nodes.sort((one, other) => distance(one) - distance(other))[0];
  }

  /** The innermost building at or above a node, or the only one just below it. */
  async buildingOf(node: TreeNode): Promise<TreeNode | null> {
    const found = (await this.#find({ path_to: node.id, role: "building", ...near(node) })).at(-1);
    if (!found) return null;
    const inner = await this.#find({ parent: found.id, role: "building", ...near(node) });
    return (inner.length === 1 && inner[0]) || found;
  }

  /** Whether a first room lies below a building. One that is only in its box may be a neighbour's. */
  async isFurnished(building: TreeNode): Promise<boolean> {
    const filters = { role: "room", where: "room_number=1", ...near(building) };
    for (const room of await this.within(boundsOf(building), filters)) {
      const above = await this.#find({ path_to: room.id, role: "building", ...near(building) });
      if (above.some(({ id }) => id === building.id)) return true;
    }
    return false;
  }

  /** The box around all that is drawn at or below a node. A footprint's scope, for one, is flat. */
  async extentOf(node: TreeNode): Promise<Scope> {
    const { extent } = await this.nodes.some({ node: node.id, measure: true, ...near(node) }, START, this.signal);
    return extent ?? node;
  }

  async #find(filters: Filters): Promise<TreeNode[]> {
    const nodes: TreeNode[] = [];
    let cursor: string | null = START;
    do {
      const page: NodePage = await this.nodes.page({ ...filters, limit: 1000 }, cursor, this.signal);
      nodes.push(...page.items);
      cursor = page.next;
    } while (cursor && nodes.length < MOST_NODES);
    return nodes;
  }
}

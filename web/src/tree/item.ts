/** The part of the parse tree that has been loaded. */

import { type Nodes, near, START, type TreeNode } from "./nodes";

/** Children that are loaded a page at a time. The roots are one branch, and each item is another. */
export class Branch {
  /** Those that paging has reached, in order. */
  readonly paged: Item[] = [];
  /** Those that were revealed before paging reached them. The 9,000th root does not wait for the other 8,999. */
  readonly ahead = new Map<string, Item>();
  cursor: string | null = START;
  loading: Promise<void> | null = null;
  error: unknown = null;

  /** Load a page more. A failure is left in `error`. */
  load(nodes: Nodes, signal: AbortSignal): Promise<void> {
    if (this.cursor === null) return Promise.resolve();
    const filters = this instanceof Item ? { parent: this.node.id, ...near(this.node) } : { roots: true };
    this.error = null;
    this.loading ??= nodes
      .some(filters, this.cursor, signal)
      .then(({ items, next }) => {
        for (const node of items) {
          this.paged.push(this.ahead.get(node.id) ?? new Item(node, this));
          this.ahead.delete(node.id);
        }
        const whole = this instanceof Item && this.paged.length === this.node.children;
        this.cursor = whole ? null : next;
      })
      .catch((error) => {
        this.error = error;
      })
      .finally(() => {
        this.loading = null;
      });
    return this.loading;
  }

  /** The item of one of its children, whether paging has reached that or not. */
  adopt(node: TreeNode): Item {
    const known = this.ahead.get(node.id) ?? this.paged.find((item) => item.node.id === node.id);
    if (known) return known;
    const item = new Item(node, this);
    this.ahead.set(node.id, item);
    return item;
  }
}

export class Item extends Branch {
  readonly parent: Item | null;
  open = false;

  constructor(
    readonly node: TreeNode,
    branch: Branch,
  ) {
    super();
    this.parent = branch instanceof Item ? branch : null;
  }

  /** From its root down to itself. */
  get path(): Item[] {
    return [...(this.parent?.path ?? []), this];
  }

  /** Whether an attribute has another value here than at the parent. */
  sets(key: string): boolean {
    return JSON.stringify(this.node.attributes[key]) !== JSON.stringify(this.parent?.node.attributes[key]);
  }
}

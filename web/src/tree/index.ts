import type { TreeNode, Triple } from "./nodes";

export type { TreeNode };

/** An entry of a spec's `attach`. */
export interface Attachment {
  node: string;
  name?: string;
  data?: Record<string, unknown>;
  offset?: Triple;
  share?: number;
}

export interface TreeOptions {
  nodes: string;
  onChoose(node: TreeNode | null): void;
  onFrame(node: TreeNode): void;
  onAttach?: ((attachment: Attachment) => void) | undefined;
}

export interface Tree {
  reveal(pick: { id: string | null; point: Triple }): Promise<void>;
  dispose(): void;
}

export function mountTree(host: HTMLElement, _options: TreeOptions): Tree {
  return { reveal: async () => {}, dispose: () => host.replaceChildren() };
}

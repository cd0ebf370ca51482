import type { Attachment } from "../tree";

export interface ViewerOptions {
  /** The address of the folder that holds `tileset.json`, ending in a slash. */
  files: string;
  /** The address of the nodes query. */
  nodes: string;
  /** Whether the tree's panel is open at first. */
  panel?: boolean;
  /** Whether to keep the view in the page's address. For a viewer that is the whole page. */
  address?: boolean;
  onAttach?: ((attachment: Attachment) => void) | undefined;
}

/** Fills `host`, which must have a height of its own. */
export function mountViewer(host: HTMLElement, _options: ViewerOptions): { dispose(): void } {
  return { dispose: () => host.replaceChildren() };
}

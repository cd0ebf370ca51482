import { h } from "../dom";
import type { Attachment, TreeNode } from "../tree";
import { emptyState } from "../ui/states";
import type { Editor } from "./editing";
import type { Wish } from "./furnish";
import { Viewer } from "./viewer";

export interface ViewerOptions {
  /** The address of the folder that holds `tileset.json`, ending in a slash. */
  files: string;
  /** The address of the nodes query. */
  nodes: string;
  /** Whether the tree's panel is open at first. */
  panel?: boolean;
  /** Whether to keep the view in the page's address. For a viewer that is the whole page. */
  address?: boolean;
  /** Whether the page's address lets no other browser in. */
  isPrivate?: boolean;
  /** Shown until the viewer is next used. */
  note?: string;
  onAttach?: (attachment: Attachment) => void | Promise<void>;
  /** With it, the viewer offers to furnish a chosen building that has no interior. */
  onFurnish?: (wish: Wish) => Promise<void>;
  /** With it, the viewer offers to download a chosen building. */
  onDownload?: (building: TreeNode) => Promise<void>;
  /** With it, the viewer offers to change a chosen building, and lists the edits. */
  editor?: Editor;
}

/** Fills `host`, which must have a height of its own. */
export function mountViewer(host: HTMLElement, options: ViewerOptions): { dispose(): void } {
  const canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": "3D view" });
  const context = canvas.getContext("webgl2", { alpha: false, antialias: true, powerPreference: "high-performance" });
  if (context) return new Viewer(host, context, options);
  const advice =
    "The viewer needs WebGL 2. Turn on graphics acceleration in the browser's settings, or try another browser.";
  host.replaceChildren(emptyState("This browser cannot draw in 3D", advice));
  return { dispose: () => host.replaceChildren() };
}

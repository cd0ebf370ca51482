// The page of `cityloom view`, which follows the result as it is generated again.

import "../styles/index.css";
import { api } from "../api";
import { h } from "../dom";
import { keepLooking } from "../ui/live";
import { showLines, type Wish } from "./furnish";
import { mountViewer } from "./index";
import { pastingEditor } from "./pasting";

const main = h("main", { class: "full" });
document.body.append(main);
const files = "result/";
const onFurnish = (wish: Wish) => showLines(files, wish);
const options = { files, nodes: "nodes", panel: innerWidth >= 900, address: true, isPrivate: true, onFurnish };
let pause = 0;

/** Null if there is no answer. Each look reads the manifest, so a large one is looked at less often. */
async function readVersion(): Promise<string | null> {
  const began = performance.now();
  const version = await api.get<string>("version").catch(() => null);
  pause = version === null ? 5_000 : Math.max(1_000, 10 * (performance.now() - began));
  return version;
}

async function follow(): Promise<void> {
  let shown = await readVersion();
  let viewer = mountViewer(main, { ...options, editor: pastingEditor(files) });
  await keepLooking(
    () => pause,
    new AbortController().signal,
    async () => {
      const version = await readVersion();
      if (version === null || version === shown) return;
      viewer.dispose();
      const note = shown ? "The result was generated again." : "";
      viewer = mountViewer(main, { ...options, editor: pastingEditor(files), note });
      shown = version;
    },
  );
}

void follow();

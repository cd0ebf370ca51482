import "./jobs.css";
import { api, path } from "../api";
import { type Child, fill, h } from "../dom";
import { fetchPatiently } from "../patience";
import { creditText, type TilesetExtras } from "../ui/credit";

/** The picture of a job that has succeeded. */
export function preview(job: string, alt = ""): HTMLElement {
  const src = path`/v1/jobs/${job}/files/preview.png`;
  const giveUp = () => fill(frame, h("span", { class: "help" }, "The preview could not be loaded."));
  // An image cannot tell why it failed, and the service may be mending it.
  const onerror = async () => {
    const response = await fetchPatiently(src).catch(() => null);
    if (response?.ok) fill(frame, h("img", { src, alt, onerror: giveUp }));
    else giveUp();
  };
  const frame = h("div", { class: "preview" }, h("img", { src, alt, loading: "lazy", onerror }));
  return frame;
}

/** The line that goes under it, if its result has a credit. */
export async function creditLine(job: string, signal: AbortSignal): Promise<Child> {
  const address = path`/v1/jobs/${job}/files/tileset.json`;
  const tileset = await api.get<{ asset: { extras?: TilesetExtras } }>(address, { signal }).catch(() => null);
  const credit = tileset?.asset.extras?.copyright;
  return credit && h("p", { class: "help credit" }, creditText(credit));
}

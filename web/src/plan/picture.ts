/** A small copy of the zoning picture that was last chosen in this tab. The service does not give uploads back. */

import { hex } from "../api";
import { h } from "../dom";
import type { Spec } from "../draft/draft";
import { keptInTab } from "../kept";

const MOST_PIXELS_ACROSS = 512;
/** A colour is offered if it covers this share of the picture, and is this far in RGB from each commoner one. */
const [LEAST_SHARE, LEAST_DISTANCE, MOST_COLOURS] = [0.004, 48, 12];

const kept = keptInTab<{ hash: string; url: string }>("zoning-picture");

export function pictureOf({ zoning, files }: Spec): string | null {
  const picture = kept.read();
  return picture && zoning?.path && files?.[zoning.path] === picture.hash ? picture.url : null;
}

/** Keeps a copy of an upload, and gives its main colours. A file that the browser cannot show has none. */
export async function keepPicture(file: Blob, hash: string): Promise<string[]> {
  const image = await createImageBitmap(file, { colorSpaceConversion: "none" }).catch(() => null);
  if (!image) return [];
  const share = Math.min(1, MOST_PIXELS_ACROSS / Math.max(image.width, image.height));
  const canvas = h("canvas", { width: Math.ceil(share * image.width), height: Math.ceil(share * image.height) });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.imageSmoothingEnabled = false;
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  kept.write({ hash, url: canvas.toDataURL() });
  return mainColours(context.getImageData(0, 0, canvas.width, canvas.height));
}

export function colourDistance(one: string, other: string): number {
  const part = (colour: string, start: number) => Number.parseInt(colour.slice(start, start + 2), 16);
  return Math.hypot(...[1, 3, 5].map((start) => part(one, start) - part(other, start)));
}

function mainColours({ data, width, height }: ImageData): string[] {
  const counts = new Map<string, number>();
  for (let start = 0; start < data.length; start += 4) {
    if (data[start + 3] !== 255) continue;
    const colour = `#${hex(new Uint8Array(data.buffer, start, 3))}`;
    counts.set(colour, (counts.get(colour) ?? 0) + 1);
  }
  const common = [...counts].filter(([, count]) => count >= LEAST_SHARE * width * height).sort((a, b) => b[1] - a[1]);
  const found: string[] = [];
  for (const [colour] of common) {
    if (found.every((other) => colourDistance(colour, other) >= LEAST_DISTANCE)) found.push(colour);
  }
  return found.slice(0, MOST_COLOURS);
}

// Fetches a result's files, so that a failure says why, and none goes unnoticed.

import type { GLTFLoaderPlugin, GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import { ApiError, send } from "../api";

/** Fails with an ApiError. A 401 asks for the login, as any request of the console's does. */
export function fetchFile(url: string, signal: AbortSignal): Promise<Response> {
  return send("GET", url, { signal, patient: true });
}

/** Whether the same request may succeed later. */
export function mayPass(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500);
}

/** Many tiles have the same textures. An image's name follows from its content, and it is kept while any uses it. */
const images = new Map<string, WeakRef<ImageBitmap>>();

async function sharedImage(url: string, signal: AbortSignal): Promise<ImageBitmap> {
  const known = () => images.get(url)?.deref();
  const decoded = async () => {
    const file = await (await fetchFile(url, signal)).blob();
    const image = await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
    // Another tile may have been quicker. The library would close the image with the first tile that goes.
    return known() ?? Object.assign(image, { close() {} });
  };
  const image = known() ?? (await decoded());
  images.set(url, new WeakRef(image));
  return image;
}

/** Makes a model fail with its texture. The loader would draw it bare, for good, and tell nobody. */
export function wholeTextures(parser: GLTFParser, signal: AbortSignal): GLTFLoaderPlugin {
  const failures: unknown[] = [];
  const load = (url: string, onLoad: (image: ImageBitmap) => void, _: unknown, onError: (error: unknown) => void) =>
    sharedImage(new URL(url, location.href).href, signal).then(onLoad, (error) => {
      failures.push(error);
      onError(error);
    });
  Object.assign(parser, { textureLoader: { isImageBitmapLoader: true, load } });
  return { name: "whole_textures", afterRoot: () => (failures.length ? Promise.reject(failures[0]) : null) };
}

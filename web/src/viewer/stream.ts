// Streams a result's tileset in city coordinates, under a budget of bytes.

import { DEFAULT_LRU_CACHE, LRUCache, type Tile } from "3d-tiles-renderer/core";
import { TilesRenderer } from "3d-tiles-renderer/three";
import { GLTFExtensionsPlugin } from "3d-tiles-renderer/three/plugins";
import { Box3, type Object3D, type PerspectiveCamera, Vector2, Vector3 } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import type { GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import type { TilesetExtras } from "../ui/credit";
import { fetchFile, mayPass, wholeTextures } from "./files";
import { disposeInstances, otherBytes } from "./memory";

/** The error in pixels at which a tile gives way to its children, when memory allows and at the worst. */
const FINEST = 16;
const COARSEST = 4096;
/** The share of the budget that tiles which are out of use may fill. */
const KEPT = 0.75;
/** Milliseconds before what has failed is asked for again, at first and at the most. */
const [FIRST_PAUSE, LONGEST_PAUSE] = [1_000, 15_000];

// The library has these, but its declarations leave them out.
const FAILED = -1;
type Cache = LRUCache & { cachedBytes: number };
type Tiles = TilesRenderer & {
  isLoading: boolean;
  loadingTiles: Set<Tile>;
  rootLoadingState: number;
  usedSet: Set<Tile>;
  stats: { refused: number };
};
type Loaded = Tile & { engineData: { scene: Object3D | null; metadata: unknown } };

export interface StreamListeners {
  /** The tileset has arrived, so `bounds`, `extras` and `isEmpty` are known. */
  onOpen(): void;
  onFailure(error: Error): void;
  /** A tile's objects, before they are first shown. */
  onModel(model: Object3D): void;
  /** Other tiles are shown than before. */
  onChange(): void;
  onNeedsUpdate(): void;
}

export class Stream {
  readonly bounds = new Box3();
  extras: TilesetExtras = {};
  /** Boxes whose columns get full detail, in sight or not. */
  wanted: Box3[] = [];
  readonly #tiles: Tiles;
  readonly #cache = new LRUCache() as Cache;
  readonly #failed = new Map<Tile, Error>();
  readonly #life = new AbortController();
  readonly #coarsenedAt = new Vector3();
  readonly #camera: PerspectiveCamera;
  readonly budget: number;
  #unsettled = false;
  #pause = FIRST_PAUSE;
  #retrying = 0;

  constructor(url: string, camera: PerspectiveCamera, budget: number, listeners: StreamListeners) {
    this.#camera = camera;
    this.budget = budget;
    const tiles = new TilesRenderer(url) as Tiles;
    this.#tiles = tiles;
    this.#cache.unloadPriorityCallback = DEFAULT_LRU_CACHE.unloadPriorityCallback;
    this.#cache.unloadPercent = 1;
    tiles.lruCache = this.#cache;
    // Tiles just out of sight cast shadows into it.
    tiles.displayActiveTiles = true;
    tiles.autoDisableRendererCulling = false;
    tiles.group.rotation.x = -Math.PI / 2;
    tiles.group.updateMatrixWorld();
    tiles.setCamera(camera);
    const { signal } = this.#life;
    const plugins = [(parser: GLTFParser) => wholeTextures(parser, signal)];
    tiles.registerPlugin(new GLTFExtensionsPlugin({ meshoptDecoder: MeshoptDecoder, autoDispose: false, plugins }));
    tiles.registerPlugin({
      fetchData: (url: string, options: RequestInit) => fetchFile(url, options.signal ?? signal),
      // The root's transform only puts the city on the Earth.
      preprocessNode: (tile: Tile) => void delete tile.transform,
      processTileModel: listeners.onModel,
      calculateBytesUsed: (_: Tile, model: Object3D | null) => otherBytes(model),
      calculateTileViewError: (tile: Tile, view: { error: number; distance: number }) => {
        Object.assign(view, { error: Infinity, distance: 0 });
        return this.wanted.some((box) => sharesColumn(tile, box));
      },
    });

    tiles.addEventListener("load-root-tileset", ({ tileset }) => {
      boxOf(tileset.root as Tile, this.bounds);
      this.extras = (tileset.asset as { extras?: TilesetExtras }).extras ?? {};
      listeners.onOpen();
    });
    tiles.addEventListener("load-model", ({ tile }) => {
      // The parser would keep the whole file, which the budget does not count.
      (tile as Loaded).engineData.metadata = null;
    });
    tiles.addEventListener("dispose-model", ({ scene }) => disposeInstances(scene));
    tiles.addEventListener("load-error", ({ tile, error }) => {
      if (tile) this.#failed.set(tile, error);
      else listeners.onFailure(error);
      if (mayPass(error)) this.#retryLater(listeners.onNeedsUpdate);
      listeners.onNeedsUpdate();
    });
    tiles.addEventListener("tile-visibility-change", listeners.onChange);
    tiles.addEventListener("needs-update", listeners.onNeedsUpdate);
  }

  get group(): Object3D {
    return this.#tiles.group;
  }

  get isEmpty(): boolean {
    const { root } = this.#tiles;
    return !root?.content && !root?.children?.length;
  }

  /** Whether another `update` may change something, though the view stays. */
  get isBusy(): boolean {
    return this.#isLoading || this.#unsettled;
  }

  /** The library's own flag drops while a file's body is arriving, when its tile is in no queue. */
  get #isLoading(): boolean {
    return this.#tiles.isLoading || this.#tiles.loadingTiles.size > 0;
  }

  /** Whether the tileset has neither arrived nor failed. */
  get isOpening(): boolean {
    return !this.#tiles.root && this.#tiles.rootLoadingState !== FAILED;
  }

  get bytes(): number {
    return this.#cache.cachedBytes;
  }

  get isCoarsened(): boolean {
    return this.#tiles.errorTarget > FINEST;
  }

  /** Why each of the tiles that have failed did. */
  get failures(): Error[] {
    for (const tile of this.#failed.keys()) if (tile.internal.loadingState !== FAILED) this.#failed.delete(tile);
    return [...this.#failed.values()];
  }

  retry(): void {
    for (const tile of this.#failed.keys()) this.#cache.remove(tile);
    this.#tiles.resetFailedTiles();
  }

  update(width: number, height: number): void {
    const [tiles, cache] = [this.#tiles, this.#cache];
    // At the coarsest only the tiles around the eye are left, and nobody could walk without those.
    cache.maxBytesSize = tiles.errorTarget < COARSEST ? this.budget : Infinity;
    tiles.setResolution(this.#camera, new Vector2(width, height));
    tiles.update();

    // The cache keeps one tile more than its minimum, which could leave it full for ever.
    cache.minBytesSize = this.bytes >= this.budget ? 0 : KEPT * this.budget;
    cache.unloadUnusedContent();
    this.#unsettled = this.#fitDetail() || tiles.stats.refused > 0;
    if (!this.isBusy && !this.isOpening && !this.#retrying) this.#pause = FIRST_PAUSE;
  }

  /** The full-detail models in a box's column, or null until all of them have loaded. */
  modelsAt(box: Box3): Object3D[] | null {
    const models: Object3D[] = [];
    const collect = (tile: Tile): boolean => {
      if (!sharesColumn(tile, box)) return true;
      if (!tile.children?.length || tile.refine === "ADD") {
        const model = this.#tiles.activeTiles.has(tile) && (tile as Loaded).engineData.scene;
        if (!model) return false;
        models.push(model);
      }
      return (tile.children ?? []).every(collect);
    };
    return this.#tiles.root && collect(this.#tiles.root) ? models : null;
  }

  dispose(): void {
    this.#life.abort();
    clearTimeout(this.#retrying);
    this.#tiles.dispose();
  }

  #retryLater(onRetry: () => void): void {
    this.#retrying ||= window.setTimeout(() => {
      this.#retrying = 0;
      this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE);
      this.retry();
      onRetry();
    }, this.#pause);
  }

  /**
   * A full cache refuses every tile, even the nearest, so ask for less until the view fits. Ask for more again
   * only from another place, or the two would take turns for ever. Returns whether anything changed.
   */
  #fitDetail(): boolean {
    const [tiles, eye] = [this.#tiles, this.#camera.position];
    if (this.bytes >= this.budget && tiles.errorTarget < COARSEST) {
      tiles.errorTarget *= Math.SQRT2;
      this.#coarsenedAt.copy(eye);
      return true;
    }
    if (!this.isCoarsened || this.#isLoading || eye.distanceTo(this.#coarsenedAt) < 10) return false;
    let used = 0;
    for (const tile of tiles.usedSet) used += this.#cache.getMemoryUsage(tile);
    if (used > this.budget / 2) return false;
    tiles.errorTarget = Math.max(FINEST, tiles.errorTarget / 2);
    return true;
  }
}

/** A tileset's boxes lie along the axes, with z up. */
function boxOf(tile: Tile, box: Box3): Box3 {
  const [x = 0, north = 0, y = 0, width = 0, , , , depth = 0, , , , height = 0] = tile.boundingVolume.box ?? [];
  box.min.set(x - width, y - height, -north - depth);
  box.max.set(x + width, y + height, -north + depth);
  return box;
}

const scratch = new Box3();

function sharesColumn(tile: Tile, box: Box3): boolean {
  const { min, max } = boxOf(tile, scratch);
  return min.x <= box.max.x && max.x >= box.min.x && min.z <= box.max.z && max.z >= box.min.z;
}

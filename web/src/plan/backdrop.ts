/** What lies under the figures: the city's outline, its zoning picture, and the last result from above. */

import { ApiError, api, path } from "../api";
import { type Child, fill, h } from "../dom";
import { read } from "../draft/controls";
import type { Draft } from "../draft/draft";
import { href } from "../router";
import { creditText } from "../ui/credit";
import type { Job } from "../wire";
import { type CityView, cityView } from "./city";
import { pictureOf } from "./picture";
import { type Area, rectangle } from "./points";
import { svg, trace } from "./svg";

const PAUSE_MS = 400;
const MOST_TILES_ACROSS = 200;

export class Backdrop {
  readonly element = svg("g");
  readonly note = h("p", { class: "help" });
  #job: Job | null = null;
  /** The first look at the job's result, and a closer one if that left some of it out. */
  #city: CityView | null = null;
  #closer: CityView | null = null;
  #trouble = "";
  #looking = new AbortController();
  #looked = "";

  constructor(
    private readonly draft: Draft,
    private readonly signal: AbortSignal,
    private readonly onLoad: () => void,
  ) {
    if (draft.job) void this.#load(draft.job);
  }

  /** All of the city, if that is known. */
  get area(): Area | null {
    return outlineOf(this.draft) ?? (this.#isOfThisKind ? (this.#city?.area ?? null) : null);
  }

  draw(): void {
    const [outline, picture] = [outlineOf(this.draft), pictureOf(this.draft.spec)];
    const shapes: SVGElement[] = [];
    if (outline) {
      const [x, y, x1, y1] = outline;
      shapes.push(svg("path", { class: "land", d: trace(rectangle([x, y], [x1, y1]), true) }));
      const box = { x, y, width: x1 - x, height: y1 - y, preserveAspectRatio: "none" };
      if (picture) shapes.push(svg("image", { ...box, href: picture }));
      if (this.draft.kind === "grid") shapes.push(tileLines(this.draft, outline));
    }
    const city = this.#isOfThisKind ? [this.#city, this.#closer].flatMap((view) => view?.shapes ?? []) : [];
    this.element.replaceChildren(...shapes, ...city);
    fill(this.note, this.#about(outline !== null));
  }

  /** May be called at every frame. Where the first look left something out, it fetches what is in view. */
  look(area: Area): void {
    const job = this.#job;
    if (!job || this.#city?.isWhole !== false || String(area) === this.#looked) return;
    this.#looked = String(area);
    this.#looking.abort();
    this.#looking = new AbortController();
    const signal = AbortSignal.any([this.signal, this.#looking.signal]);
    const fetchIt = async () => {
      this.#closer = await cityView(job, area, signal);
    };
    setTimeout(() => signal.aborted || this.#showing(fetchIt(), signal), PAUSE_MS);
  }

  get #isOfThisKind(): boolean {
    return this.#job?.summary.kind === this.draft.kind;
  }

  async #load(id: string): Promise<void> {
    const fetchIt = async () => {
      const job = await api.get<Job>(path`/v1/jobs/${id}`, { signal: this.signal });
      // A grid's streets follow from its spec.
      if (job.state !== "succeeded" || ["grid", "object"].includes(job.summary.kind)) return;
      this.#job = job;
      this.#city = await cityView(job, null, this.signal);
    };
    await this.#showing(fetchIt(), this.signal);
    this.onLoad();
  }

  async #showing(work: Promise<void>, signal: AbortSignal): Promise<void> {
    try {
      await work;
      this.#trouble = "";
    } catch (error) {
      const isDeleted = error instanceof ApiError && error.status === 404;
      if (!signal.aborted && !isDeleted)
        this.#trouble = `The last result cannot be shown: ${(error as Error).message}.`;
    }
    this.draw();
  }

  #about(hasOutline: boolean): Child {
    if (this.#trouble || this.draft.kind === "grid") return this.#trouble;
    const [job, city] = [this.#job, this.#closer ?? this.#city];
    if (!job || !city || !this.#isOfThisKind)
      return hasOutline
        ? "Once you have generated the town, its streets show here."
        : "Generate the place once, and come back to draw over it.";
    return [
      "The plan is that of ",
      h("a", { href: href(`/jobs/${job.id}`) }, `job ${job.id.slice(0, 8)}`),
      ". ",
      !city.isWhole && "Zoom in to see what is left out. ",
      city.credit && creditText(city.credit),
    ];
  }
}

/** Of a grid or a town whose size is valid. */
function outlineOf({ kind, spec }: Draft): Area | null {
  const tile = Number(read(spec, "grid.tile_size") ?? 60);
  const tiles = ["width", "length"].map((side) => tile * Number(read(spec, `grid.${side}`)));
  const [east = 0, north = 0] = kind === "grid" ? tiles : kind === "town" ? (spec.town?.size ?? []).map(Number) : [];
  return east > 0 && north > 0 && Number.isFinite(east + north) ? [0, -north, east, 0] : null;
}

function tileLines({ spec }: Draft, [, north, east]: Area): SVGElement {
  const lines = (side: string, line: (share: number) => string) => {
    const count = Number(read(spec, `grid.${side}`));
    return count > MOST_TILES_ACROSS ? [] : Array.from({ length: count }, (_, index) => line(index / count));
  };
  const d = [
    lines("width", (share) => `M${share * east},0V${north}`),
    lines("length", (share) => `M0,${share * north}H${east}`),
  ];
  return svg("path", { class: "streets thin", d: d.flat().join("") });
}

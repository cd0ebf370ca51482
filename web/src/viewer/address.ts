// The view as a part of the page's address: `#eye=x,y,z&at=x,y,z`, or after a route, `#/route?eye=…`.

import { Vector3 } from "three";

/** Where the camera is and what it looks at, in city coordinates. */
export interface View {
  eye: Vector3;
  at: Vector3;
}

export interface Address {
  route: string;
  view: View | null;
  isWalking: boolean;
  /** The level of the highest floor that is shown. */
  cut: number | null;
  /** Megabytes for tiles. */
  budget: number | null;
}

function split(address: string): { route: string; query: URLSearchParams } {
  const [, route = "", query = ""] = /^#?(\/[^?]*)?\??(.*)$/.exec(new URL(address).hash) ?? [];
  return { route, query: new URLSearchParams(query) };
}

/** Values that make no sense are taken as absent. */
export function readAddress(address = location.href): Address {
  const { route, query } = split(address);
  const numbers = (key: string, count: number) => {
    const values = query.get(key)?.split(",").map(Number.parseFloat);
    return values?.length === count && values.every((value) => Math.abs(value) < 1e7) ? values : null;
  };
  const [eye, at] = [numbers("eye", 3), numbers("at", 3)].map((values) => values && new Vector3().fromArray(values));
  const [cut = -1] = numbers("cut", 1) ?? [];
  const [budget = 0] = numbers("budget", 1) ?? [];
  return {
    route,
    view: eye && at && !eye.equals(at) ? { eye, at } : null,
    isWalking: query.get("mode") === "walk",
    cut: Number.isInteger(cut) && cut >= 0 ? cut : null,
    budget: budget > 0 ? budget : null,
  };
}

/** Does nothing if the page has gone on to another route. */
export function writeAddress(ownRoute: string, view: View, isWalking: boolean, cut: number | null): void {
  const { route, query } = split(location.href);
  if (route !== ownRoute) return;
  const values = { eye: pointText(view.eye), at: pointText(view.at), mode: isWalking ? "walk" : null, cut };
  for (const [key, value] of Object.entries(values)) {
    if (value === null) query.delete(key);
    else query.set(key, String(value));
  }
  history.replaceState(history.state, "", `#${route && `${route}?`}${String(query).replaceAll("%2C", ",")}`);
}

export function pointText(point: Vector3): string {
  return point
    .toArray()
    .map((value) => Number(value.toFixed(3)))
    .join(",");
}

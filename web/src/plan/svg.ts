import type { Point } from "./points";

export function svg(tag: string, attributes: Record<string, unknown> = {}, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** The `d` of a path. */
export function trace(points: Point[], isClosed = false): string {
  return points.length ? `M${points.join("L")}${isClosed ? "Z" : ""}` : "";
}

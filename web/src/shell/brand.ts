import { type Child, h } from "../dom";

export function brand(): Child {
  return [h("img", { src: "icon.svg", alt: "", width: 26, height: 26 }), "cityloom"];
}

import { type Child, h } from "../dom";
import icon from "../icon.svg";

export function brand(): Child {
  return [h("img", { src: icon, alt: "", width: 26, height: 26 }), "cityloom"];
}

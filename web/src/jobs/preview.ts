import "./jobs.css";
import { path } from "../api";
import { fill, h } from "../dom";

/** The picture of a job that has succeeded. */
export function preview(job: string, alt = ""): HTMLElement {
  const onerror = () => fill(frame, h("span", { class: "help" }, "The preview could not be loaded."));
  const frame = h(
    "div",
    { class: "preview" },
    h("img", { src: path`/v1/jobs/${job}/files/preview.png`, alt, loading: "lazy", onerror }),
  );
  return frame;
}

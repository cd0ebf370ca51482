import { path, send, withQuery } from "../api";
import { h } from "../dom";
import { ask } from "../ui/dialog";
import { field, select } from "../ui/fields";

const FORMATS = {
  archive: "The whole result: 3D Tiles and parse trees, zipped",
  glb: "One GLB file",
  obj: "OBJ with its materials, zipped",
};

/** The browser streams a link to disk, but hides why one fails. So the service is first asked for a start. */
async function download(address: string): Promise<void> {
  await (await send("GET", address)).body?.cancel();
  h("a", { href: address, download: true }).click();
}

export function askToDownload(job: string): void {
  const format = select({ oninput: () => options.toggleAttribute("hidden", format.value === "archive") }, FORMATS);
  const lod = select({ name: "lod" }, { 0: "Full", 1: "Middle", 2: "Coarse" });
  const interiors = h("input", { type: "checkbox", checked: true });
  const options = h(
    "div",
    { class: "stack", hidden: true },
    field("Level of detail", lod),
    field("With interiors", interiors),
  );
  const name = `city-${job.slice(0, 8)}`;
  const exported = () => ({
    format: format.value,
    lod: lod.value,
    interiors: interiors.checked,
    name,
  });
  ask({
    title: "Download the result",
    body: [field("Format", format), options],
    button: "Download",
    run: () =>
      download(
        format.value === "archive"
          ? withQuery(path`/v1/jobs/${job}/archive`, { name })
          : withQuery(path`/v1/jobs/${job}/export`, exported()),
      ),
  });
}

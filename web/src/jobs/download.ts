/** The dialog that downloads a result, or one of its buildings, in a form that another program opens. */

import { ApiError, api, path, send, withQuery } from "../api";
import { fill, h } from "../dom";
import type { TreeNode } from "../tree";
import { ask } from "../ui/dialog";
import { field, select } from "../ui/fields";
import type { ExportFormats } from "../wire";

const ARCHIVE = "archive";
/** Each one's title, and what it is good for. */
const FORMATS: Record<string, [string, string]> = {
  [ARCHIVE]: ["The whole result, zipped", "3D Tiles and parse trees, as the command writes them"],
  glb: ["One GLB file", "For Blender, Godot, Unity, Unreal and the web"],
  obj: ["OBJ with its materials, zipped", "Plain meshes, which nearly every program opens"],
  usdz: ["OpenUSD in one file (.usdz)", "For Isaac Sim, Omniverse, Houdini and Unreal"],
  usdc: ["OpenUSD with its textures, zipped (.usdc)", "For the same programs as .usdz, and better for a large city"],
  xml: ["MuJoCo scene, zipped (.xml)", "For simulating a building or a few, with doors and drawers that open"],
};
const OBJECTS = {
  "": "A few large meshes",
  building: "One for each building",
  item: "One for each room, item and moving part",
};
const COLLIDERS = { "": "None", godot: "Named for Godot", unreal: "Named for Unreal", unity: "Named for Unity" };
/** Every other format is a hierarchy, and by item unless it is told otherwise. */
const CAN_COMBINE = ["glb", "obj"];
const EVERY_LEVEL = "all";

/** The browser streams a link to disk, but hides why one fails. So the service is first asked for a start. */
async function stream(address: string, signal: AbortSignal): Promise<void> {
  await (await send("GET", address, { signal })).body?.cancel();
  h("a", { href: address, download: true }).click();
}

/** For an export that the service makes whole before it answers, and so must not be asked for twice. */
async function fetchWhole(address: string, signal: AbortSignal): Promise<void> {
  const answer = await send("GET", address, { signal });
  const file = await answer.blob().catch(() => {
    throw new ApiError(0, "the download broke off; try again, or use `cityloom job export`");
  });
  const href = URL.createObjectURL(file);
  const [, name] = /filename="(.*)"/.exec(answer.headers.get("Content-Disposition") ?? "") ?? [];
  h("a", { href, download: name ?? true }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The options, of which only those that count for the format are shown and sent. */
function exportFields(formatOf: () => string, isOneBuilding: boolean) {
  const by = select({ name: "by" }, OBJECTS, isOneBuilding ? "item" : "");
  const combined = by.options[0] as HTMLOptionElement;
  const lod = select({ name: "lod" }, { 0: "Full", 1: "Middle", 2: "Coarse" });
  const colliders = select({ name: "collider" }, COLLIDERS);
  const without = h("input", { name: "without", autocomplete: "off", placeholder: "Tree, Car" });
  const interiors = h("input", { type: "checkbox", checked: true });
  const lightmaps = h("input", { type: "checkbox" });
  const fields = {
    by: field("Objects", by, "A building or an item has its own pivot, id and attributes"),
    lod: field("Level of detail", lod),
    colliders: field("Colliders", colliders, "If the job made them"),
    without: field("Leave out", without, "Names from the parse tree, with commas between them"),
    interiors: field("With interiors", interiors),
    lightmaps: field("With lightmap UVs", lightmaps, "A second UV set with no overlaps, for baking light"),
  };
  const everyLevel = h("option", { value: EVERY_LEVEL }, "All, in one file");
  const update = () => {
    const format = formatOf();
    fields.by.hidden = format === "xml";
    combined.disabled = !CAN_COMBINE.includes(format);
    if (combined.disabled && combined.selected) by.value = "item";
    fields.colliders.hidden = format !== "glb";
    fields.lightmaps.hidden = format === "obj" || format === "xml";
    if (format !== "glb" || by.value === "") everyLevel.remove();
    else if (!everyLevel.parentNode) lod.append(everyLevel);
    fields.interiors.hidden = !["0", EVERY_LEVEL].includes(lod.value);
  };
  const query = () => ({
    format: formatOf(),
    by: fields.by.hidden ? "" : by.value,
    ...(lod.value === EVERY_LEVEL ? { lods: true } : { lod: lod.value }),
    ...(!fields.colliders.hidden && colliders.value !== "" && { collider: "mesh", naming: colliders.value }),
    without: without.value.split(",").map((name) => name.trim()),
    interiors: interiors.checked,
    lightmap_uvs: !fields.lightmaps.hidden && lightmaps.checked,
  });
  return { element: h("div", { class: "stack", oninput: update }, Object.values(fields)), update, query };
}

export async function askToDownload(job: string, building?: TreeNode): Promise<void> {
  const { formats } = await api.get<ExportFormats>("/v1/export-formats");
  const offered = building ? formats : [ARCHIVE, ...formats];
  const titles = Object.fromEntries(offered.map((ending) => [ending, FORMATS[ending]?.[0] ?? `.${ending}`]));
  const format = select({ name: "format", oninput: () => update() }, titles);
  const use = h("span");
  const status = h("p", { class: "muted", role: "status", hidden: true }, "Exporting, which can take some minutes…");
  const options = exportFields(() => format.value, building !== undefined);
  const update = () => {
    fill(use, FORMATS[format.value]?.[1]);
    options.element.hidden = format.value === ARCHIVE;
    options.update();
  };
  update();
  const closed = new AbortController();
  const name = building ? stemOf(building) : `city-${job.slice(0, 8)}`;
  const run = async () => {
    if (format.value === ARCHIVE) return stream(withQuery(path`/v1/jobs/${job}/archive`, { name }), closed.signal);
    const query = { ...options.query(), node: building?.id, name };
    const isCostly = query.by !== "" || query.lightmap_uvs || !CAN_COMBINE.includes(query.format);
    await (isCostly ? fetchWhole : stream)(withQuery(path`/v1/jobs/${job}/export`, query), closed.signal);
  };
  ask({
    title: building ? "Download this building" : "Download the result",
    body: [field("Format", format, use), options.element, status],
    button: "Download",
    async run() {
      status.hidden = format.value === ARCHIVE;
      try {
        await run();
      } catch (error) {
        if (!closed.signal.aborted) throw error;
      } finally {
        status.hidden = true;
      }
    },
  }).addEventListener("close", () => closed.abort());
}

/** A name that the service takes for a file. */
function stemOf({ name, id }: TreeNode): string {
  const words = `${name} ${id}`.toLowerCase().match(/[a-z0-9]+/g) ?? ["building"];
  return words.join("-").slice(0, 100);
}

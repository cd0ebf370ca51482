/** The form that makes an entry of a spec's `attach` from a node. */

import { ApiError, fieldError } from "../api";
import { fill, h } from "../dom";
import { dialog } from "../ui/dialog";
import { field, form, markFields, select } from "../ui/fields";
import { numberOrText } from "../ui/typed";
import type { TreeNode, Triple } from "./nodes";
import { tomlEntry } from "./toml";

export interface Attachment {
  /** The name of the nodes, or else the id of one. */
  node?: string;
  id?: string;
  name?: string;
  data?: Record<string, unknown>;
  offset?: Triple;
  share?: number;
}

/** Without `onAttach` there is no spec to add to, so it shows what to paste into one. */
export function askAttachment(node: TreeNode, onAttach?: (attachment: Attachment) => void | Promise<void>): void {
  const name = h("input", { name: "name", maxlength: 200, placeholder: node.name, autocomplete: "off" });
  const data = h("textarea", { name: "data", rows: 2, class: "mono", spellcheck: "false" });
  const typed = (name: string, value: number) => h("input", { name, value, autocomplete: "off" });
  const [share, x, y, z] = [typed("share", 100), typed("x", 0), typed("y", 0), typed("z", 0)];
  const reach = select({}, { every: `Every ${node.name}`, one: "This one alone" });
  const text = h("pre", { class: "tree-toml", role: "region", "aria-label": "TOML", tabindex: 0 });
  const copied = h("span", { class: "muted", role: "status" });
  const fields = h(
    "div",
    { class: "stack" },
    h("p", {}, "Puts an empty glTF node with your data into the result, for an engine's spawners and scripts."),
    field("At", reach),
    h("div", { class: "fields" }, field("Name", name), field("Share of them, %", share)),
    field("Data", data, 'A JSON object, such as {"prefab": "Pedestrian"}. It becomes the node\'s extras.'),
    h("div", { class: "tree-offset" }, field("Right, m", x), field("Up, m", y), field("Forward, m", z)),
    h("p", { class: "help" }, "From the centre of each node's base, along its own axes."),
    !onAttach && h("div", { class: "field" }, "Add this to the end of the spec, and generate again:", text),
  );

  /** Null while a field is wrong. Defaults are left out. */
  function read(): Attachment | null {
    markFields(fields, []);
    fill(text, "…");
    fill(copied);
    try {
      const percent = share.disabled ? 100 : numberIn(share, 0, 100);
      const metres = (input: HTMLInputElement) => numberIn(input, -1000, 1000);
      const offset: Triple = [metres(x), metres(y), metres(z)];
      const attachment = {
        ...(reach.value === "one" ? { id: node.id } : { node: node.name }),
        ...(name.value.trim() && { name: name.value.trim() }),
        ...(data.value.trim() && { data: parseData(data.value) }),
        ...(offset.some(Boolean) && { offset }),
        ...(percent < 100 && { share: Number((percent / 100).toPrecision(12)) }),
      };
      if (!onAttach) fill(text, tomlEntry("attach", attachment));
      return attachment;
    } catch (error) {
      const fault = error instanceof ApiError ? error : fieldError("data", (error as Error).message);
      markFields(fields, fault.diagnostics);
      return null;
    }
  }

  async function submit(): Promise<void> {
    const attachment = read();
    if (!attachment) return fields.querySelector<HTMLElement>("[aria-invalid]")?.focus();
    if (onAttach) {
      await onAttach(attachment);
      return element.close();
    }
    getSelection()?.selectAllChildren(text);
    await navigator.clipboard.writeText(text.textContent);
    fill(copied, "Copied");
  }

  reach.addEventListener("input", () => (share.disabled = reach.value === "one"));
  if (!onAttach) fields.addEventListener("input", read);
  read();
  const element = dialog(
    `Attach to ${node.name}`,
    form(
      submit,
      fields,
      h("button", { class: "primary" }, onAttach ? "Add to the spec" : "Copy"),
      h("button", { type: "button", onclick: () => element.close() }, "Close"),
      copied,
    ),
  );
}

function numberIn({ name, value }: HTMLInputElement, low: number, high: number): number {
  const found = numberOrText(value);
  if (typeof found === "number" && found >= low && found <= high) return found;
  throw fieldError(name, `This must be a number from ${low} to ${high}`);
}

function parseData(text: string): Record<string, unknown> {
  let data: unknown;
  try {
    data = JSON.parse(text, checked);
  } catch (error) {
    throw error instanceof SyntaxError ? new Error(`This is not JSON: ${error.message}`) : error;
  }
  if (typeof data !== "object" || data === null || Array.isArray(data)) {
    throw new Error("This must be a JSON object, in braces");
  }
  return data as Record<string, unknown>;
}

function checked(key: string, value: unknown): unknown {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw new Error(`The number at "${key}" is too large to keep exactly; put it in quotes`);
  }
  if (/\p{Surrogate}/u.test(`${key} ${typeof value === "string" ? value : ""}`)) {
    throw new Error("This holds half of a surrogate pair, which is not text");
  }
  return value;
}

// What to generate: the goal, its box, the seed and the params.

import type { Text } from "@codemirror/state";
import { fill, h, newId } from "../dom";
import { field } from "../ui/fields";
import type { Language } from "../wire";
import { goalsOf, type Param, type ParamValue, paramsOf } from "./code/outline";

const SIDES = { Width: 18, Height: 9, Depth: 12 };

export class Options {
  private readonly goals = h("datalist", { id: newId() });
  private readonly goal = h("input", { name: "object.goal", list: this.goals.id, required: true, autocomplete: "off" });
  private readonly sides = Object.entries(SIDES).map(([label, value], axis) => ({
    label,
    input: h("input", { type: "number", name: `object.size[${axis}]`, min: 0, step: "any", required: true, value }),
  }));
  private readonly seed = h("input", { type: "number", name: "seed", required: true, value: 0 });
  private readonly interiors = h("input", { type: "checkbox", name: "interiors.enabled" });
  private readonly paramFields = h("div", { class: "fields" });
  private readonly summary = h("summary");
  private params = new Map<string, { param: Param; input: HTMLInputElement }>();
  private declared = "";
  private suggestedGoal = "";

  readonly main = [
    field("Goal", this.goal),
    this.sides.map(({ label, input }) => field(label, input)),
    field("Seed", this.seed),
    this.goals,
  ];
  readonly more = h(
    "details",
    { oninput: () => this.summarize() },
    this.summary,
    h("div", { class: "stack" }, this.paramFields, field("Interiors", this.interiors)),
  );

  constructor(private readonly language: Language) {}

  /** Offer the goals and params that a text declares. What the user has entered stays. */
  follow(doc: Text): void {
    const own = goalsOf(doc).flatMap(({ name }) => (name.startsWith("_") ? [] : name));
    const ownParams = paramsOf(doc);
    const declared = JSON.stringify([own, ownParams]);
    if (declared === this.declared) return;
    this.declared = declared;

    const goals = new Set([...own, ...this.language.goals.map(({ name }) => name)]);
    fill(
      this.goals,
      Array.from(goals, (value) => h("option", { value })),
    );
    if (this.goal.value === this.suggestedGoal) this.goal.value = this.suggestedGoal = own[0] ?? "";

    const library = this.language.params.filter(({ name }) => !ownParams.some((param) => param.name === name));
    this.params = new Map(
      [...ownParams, ...library].map((param) => [param.name, { param, input: this.inputFor(param) }]),
    );
    fill(
      this.paramFields,
      Array.from(this.params, ([name, { input }]) => field(name, input)),
    );
    this.summarize();
  }

  /** The spec, but for its grammars. */
  spec() {
    const params = this.entered().map(({ param, input }) => [param.name, paramValue(param, input.value)]);
    return {
      seed: this.seed.valueAsNumber,
      object: { goal: this.goal.value.trim(), size: this.sides.map(({ input }) => input.valueAsNumber) },
      params: Object.fromEntries(params),
      interiors: { enabled: this.interiors.checked },
    };
  }

  private inputFor({ name, default: placeholder }: Param): HTMLInputElement {
    const value = this.params.get(name)?.input.value;
    return h("input", { name: `params.${name}`, placeholder: String(placeholder ?? ""), value, autocomplete: "off" });
  }

  private entered() {
    return [...this.params.values()].filter(({ input }) => input.value !== "");
  }

  private summarize(): void {
    const set = this.entered().map(({ param }) => param.name);
    if (this.interiors.checked) set.push("interiors");
    fill(this.summary, "Params and interiors", set.length > 0 && h("span", { class: "muted" }, `: ${set.join(", ")}`));
  }
}

/** What is neither a number nor a flag goes as text, and the service says if the param cannot take it. */
function paramValue(param: Param, text: string): ParamValue {
  if (typeof param.default === "string") return text;
  const word = text.trim().toLowerCase();
  if (word === "true" || word === "false") return word === "true";
  return word && Number.isFinite(Number(word)) ? Number(word) : text;
}

// What to generate: the goal, its box, the seed and the params. The tab keeps them for each grammar.

import type { Text } from "@codemirror/state";
import { type Child, fill, h, newId } from "../dom";
import { type Box, boxInputs, usualBox } from "../draft/box";
import { checkbox, wholeInput } from "../draft/controls";
import { keptInTab } from "../kept";
import { field } from "../ui/fields";
import { paramValue } from "../ui/typed";
import type { Language } from "../wire";
import { goalsOf, type Param, paramsOf } from "./code/outline";
import type { Work } from "./work";

const SIDES = ["Width", "Height", "Depth"];

interface Choices {
  object: Box;
  seed?: number | string;
  interiors?: { enabled?: boolean };
  /** As typed, by name. Those that the text has ceased to declare stay, in case it does again. */
  params: [string, string][];
  /** The goal follows the text's first one until another is typed. */
  suggestedGoal: string;
}

export class Options {
  readonly main: Child;
  readonly more: HTMLElement;
  private readonly goals = h("datalist", { id: newId() });
  private readonly paramFields = h("div", { class: "fields" });
  private readonly summary = h("summary");
  private readonly choices: Choices;
  private readonly typed: Map<string, string>;
  private readonly setGoal: (goal: string) => void;
  private params: Param[] = [];
  private declared = "";

  constructor(
    private readonly language: Language,
    private readonly work: Work,
  ) {
    this.choices = this.slot().read() ?? { object: usualBox(""), params: [], suggestedGoal: "" };
    this.typed = new Map(this.choices.params);
    const { goal, sides, setGoal } = boxInputs(this.choices.object, { list: this.goals.id });
    this.setGoal = setGoal;
    this.main = [
      field("Goal", goal),
      sides.map((side, axis) => field(SIDES[axis] ?? "", side)),
      field("Seed", wholeInput(this.choices, "seed", { placeholder: 0 })),
      this.goals,
    ];
    const interiors = checkbox(this.choices, "interiors.enabled", "Interiors", false);
    this.more = h("details", {}, this.summary, h("div", { class: "stack" }, this.paramFields, interiors));
    // Saving can change the grammar's name.
    work.addEventListener("change", () => this.keep());
  }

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
    if ((this.choices.object.goal ?? "") === this.choices.suggestedGoal) {
      this.choices.suggestedGoal = own[0] ?? "";
      this.setGoal(this.choices.suggestedGoal);
    }

    const library = this.language.params.filter(({ name }) => !ownParams.some((param) => param.name === name));
    this.params = [...ownParams, ...library];
    fill(
      this.paramFields,
      this.params.map((param) => field(param.name, this.inputFor(param))),
    );
    this.keep();
  }

  /** Call it after each input. */
  keep(): void {
    this.slot().write({ ...this.choices, params: [...this.typed] });
    const set = this.entered().map(([name]) => name);
    if (this.choices.interiors?.enabled) set.push("interiors");
    fill(this.summary, "Params and interiors", set.length > 0 && h("span", { class: "muted" }, `: ${set.join(", ")}`));
  }

  /** The spec, but for its grammars. */
  spec() {
    const { seed, object, interiors } = this.choices;
    return { seed, object, params: Object.fromEntries(this.entered()), interiors };
  }

  private slot() {
    return keptInTab<Choices>(`generate.1:${this.work.name}`);
  }

  private inputFor({ name, default: usual }: Param): HTMLInputElement {
    const input = h("input", {
      name: `params.${name}`,
      placeholder: String(usual ?? ""),
      value: this.typed.get(name),
      autocomplete: "off",
      oninput: () => this.typed.set(name, input.value),
    });
    return input;
  }

  private entered() {
    return this.params.flatMap(({ name, default: usual }) => {
      const text = this.typed.get(name);
      return text ? [[name, typeof usual === "string" ? text : paramValue(text)] as const] : [];
    });
  }
}

/** What the form's fields offer while one types. The form works without them. */

import { api, type Page } from "../api";
import { fill, h } from "../dom";
import { paramText } from "../ui/typed";
import type { GrammarEntry, Language } from "../wire";

export const GOALS = "suggested-goals";
export const PARAMS = "suggested-params";
export const GRAMMARS = "suggested-grammars";

export function suggestions(signal: AbortSignal): HTMLElement[] {
  const [goals, params, grammars] = [
    h("datalist", { id: GOALS }),
    h("datalist", { id: PARAMS }),
    h("datalist", { id: GRAMMARS }),
  ];
  const option = (value: string, label?: string) => h("option", { value, label });
  Promise.all([
    api.get<Language>("/v1/language", { signal }),
    api.get<Page<GrammarEntry>>("/v1/grammars", { query: { source: ["mine", "team"], limit: 200 }, signal }),
  ]).then(
    ([language, { items }]) => {
      const names = new Set([...items.flatMap((entry) => entry.goals), ...language.goals.map(({ name }) => name)]);
      fill(
        goals,
        [...names].map((name) => option(name)),
      );
      fill(
        params,
        language.params.map((param) => option(param.name, `${paramText(param.default)} by default`)),
      );
      fill(
        grammars,
        items.map(({ name }) => option(name)),
      );
    },
    () => {},
  );
  return [goals, params, grammars];
}

/** Every page of the console. The first pattern that fits wins. */

import type { Route } from "./router";

export const routes: Route[] = [
  { pattern: "/grammars", title: "Grammars", view: async (visit) => (await import("./grammars/browse")).browse(visit) },
  ...["/grammars/new", "/grammars/:owner/:name"].map(
    (pattern): Route => ({
      pattern,
      title: "Grammar",
      layout: "full",
      view: async (visit) => (await import("./grammars/edit")).edit(visit),
    }),
  ),
];

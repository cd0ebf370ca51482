/** Every page of the console. The first pattern that fits wins. */

import type { Route } from "./router";

export const routes: Route[] = [
  // grammars
];

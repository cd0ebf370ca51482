/** Who is logged in, and their energy. */

import { api } from "./api";
import type { Me } from "./wire";

let account: Me | null = null;

/** Fires "change" each time that the account is read. */
export const sessionEvents = new EventTarget();

/** The account, which every page has: the router runs only after a login. */
export function me(): Me {
  if (!account) throw new Error("nobody is logged in");
  return account;
}

/** Read the account again. Call it after spending energy, so that the gauge shows it at once. */
export async function refreshMe(): Promise<Me> {
  account = await api.get<Me>("/v1/me");
  sessionEvents.dispatchEvent(new Event("change"));
  return account;
}

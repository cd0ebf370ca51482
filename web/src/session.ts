/** Who is logged in, and their energy. */

import { api } from "./api";
import type { Me } from "./wire";

let account: Me | null = null;
/** Readings are numbered, since their answers can overtake each other. */
let [asked, shown] = [0, 0];

/** Fires "change" each time that the account is read. */
export const sessionEvents = new EventTarget();

/** The account, which every page has: the router runs only after a login. */
export function me(): Me {
  if (!account) throw new Error("nobody is logged in");
  return account;
}

/** The name of the account that this tab last showed, if any. */
export function knownName(): string | undefined {
  return account?.username;
}

/** Read the account again. Call it after spending energy, so that the gauge shows it at once. */
export async function refreshMe(): Promise<Me> {
  const reading = ++asked;
  const found = await api.get<Me>("/v1/me");
  if (account && reading < shown) return account;
  // Another tab has logged in as someone else. Until the page goes, what it holds must stay this account's.
  if (account && found.username !== account.username) {
    location.reload();
    return account;
  }
  [account, shown] = [found, reading];
  sessionEvents.dispatchEvent(new Event("change"));
  return account;
}

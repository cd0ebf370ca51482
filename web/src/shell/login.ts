/** The login covers the page instead of replacing it, so that nothing typed there is lost when a session ends. */

import { api } from "../api";
import { h } from "../dom";
import { knownName } from "../session";
import { field, form } from "../ui/fields";
import { notice } from "../ui/states";
import type { CookieSession } from "../wire";
import { brand } from "./brand";

let open: Promise<void> | null = null;

/** All the requests that wait for a login share one. */
export function askForLogin(): Promise<void> {
  open ??= new Promise<void>(showLogin).finally(() => {
    open = null;
  });
  return open;
}

function showLogin(done: () => void): void {
  const known = knownName();
  const username = h("input", {
    name: "username",
    value: known,
    autocomplete: "username",
    autocapitalize: "none",
    spellcheck: "false",
    required: true,
  });
  const password = h("input", { name: "password", type: "password", autocomplete: "current-password", required: true });

  async function logIn(): Promise<void> {
    const body = { username: username.value.trim(), password: password.value };
    const session = await api.post<CookieSession>("/v1/auth/session", { body, anonymous: true });
    // The page underneath and its waiting requests are another account's.
    if (known && session.username !== known) return location.reload();
    cover.onclose = null;
    cover.close();
    cover.remove();
    done();
  }

  const cover = h(
    "dialog",
    { class: "login", "aria-label": "Log in", closedby: "none" },
    h(
      "div",
      { class: "stack" },
      h("div", { class: "brand" }, brand()),
      h(
        "div",
        { class: "card stack" },
        h("h1", {}, "Log in"),
        known && notice("info", "Your session has ended. Log in to go on where you were."),
        form(
          logIn,
          [field("Username", username), field("Password", password)],
          h("button", { class: "primary" }, "Log in"),
        ),
      ),
      h(
        "p",
        { class: "help" },
        "No account? Ask this service's operator. If you have only a token, set a password with ",
        h("code", {}, "cityloom password"),
        ".",
      ),
    ),
  );
  // Not every browser knows `closedby`.
  cover.onclose = () => cover.showModal();
  document.body.append(cover);
  cover.showModal();
  (known ? password : username).focus();
}

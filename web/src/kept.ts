import { me } from "./session";

/** What the account has typed, kept through reloads until the tab closes or logs out. The name has a format's version. */
export function keptInTab<Value>(name: string) {
  const key = `cityloom.${name}:${me().username}`;
  return {
    read: (): Value | null => JSON.parse(sessionStorage.getItem(key) ?? "null"),
    write(value: Value): void {
      try {
        sessionStorage.setItem(key, JSON.stringify(value));
      } catch {
        // Too large to store. It still lasts until a reload, which must not bring back an older one.
        sessionStorage.removeItem(key);
      }
    },
  };
}

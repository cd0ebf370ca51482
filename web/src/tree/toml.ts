/** Just enough TOML to write a table or an entry of a spec. */

export function tomlEntry(list: string, entry: object): string {
  return [`[[${list}]]`, ...pairs(entry), ""].join("\n");
}

export function tomlTable(name: string, table: object): string {
  return [`[${name}]`, ...pairs(table), ""].join("\n");
}

function pairs(table: object): string[] {
  return Object.entries(table).map(([key, value]) => `${/^[\w-]+$/.test(key) ? key : toml(key)} = ${toml(value)}`);
}

function toml(value: unknown): string {
  if (value === null) throw new Error("TOML has no null; leave that value out");
  if (Array.isArray(value)) return `[${value.map(toml).join(", ")}]`;
  if (typeof value === "object") return Object.keys(value).length ? `{ ${pairs(value).join(", ")} }` : "{}";
  // JSON's escapes are all TOML's too, but TOML also needs one for the delete character.
  return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
}

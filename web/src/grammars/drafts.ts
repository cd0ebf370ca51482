// Unsaved work, kept in the browser by the address of its page.

import { me } from "../session";

export interface Content {
  source: string;
  files: Record<string, string>;
}

export interface Draft extends Content {
  /** The version that saving it would replace; 0 for none. */
  base: number;
}

const prefix = () => `cityloom.draft.1:${me().username}:`;

/** Each tab keeps its own draft, so that two on one grammar lose nothing. The last one written outlives its tab. */
export class DraftSlot {
  private readonly key: string;

  constructor(address: string) {
    this.key = prefix() + address;
  }

  read(): Draft | null {
    return JSON.parse(sessionStorage.getItem(this.key) ?? localStorage.getItem(this.key) ?? "null");
  }

  /** It throws if the browser has no room. */
  write(draft: Draft): void {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(this.key, JSON.stringify(draft));
  }

  clear(): void {
    if (localStorage.getItem(this.key) === sessionStorage.getItem(this.key)) localStorage.removeItem(this.key);
    sessionStorage.removeItem(this.key);
  }
}

export function draftAddresses(): string[] {
  const keys = new Set([...Object.keys(sessionStorage), ...Object.keys(localStorage)]);
  return [...keys].flatMap((key) => (key.startsWith(prefix()) ? [key.slice(prefix().length)] : [])).sort();
}

export function isSame(one: Content, other: Content): boolean {
  const files = ({ files }: Content) => JSON.stringify(Object.entries(files).sort());
  return one.source === other.source && files(one) === files(other);
}

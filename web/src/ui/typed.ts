/** Values as people type them. What cannot be read goes as text: the service reads it, or says what is wrong. */

export type ParamValue = boolean | number | string;

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const THOUSANDS = /^[-+]?[1-9]\d{0,2}([, _]\d{3})+$/;

/** A comma may be the decimal point, except in "1,500", which could be either. A number is never rounded. */
export function numberOrText(text: string): number | string {
  const plain = text.trim().replace(/^−/, "-");
  const pointed = THOUSANDS.test(plain) ? plain : plain.replace(",", ".");
  return NUMBER.test(pointed) && Math.abs(Number(pointed)) <= Number.MAX_SAFE_INTEGER ? Number(pointed) : text;
}

/** For counts, where "1,500" has one meaning, and is how the console itself writes it. */
export function wholeOrText(text: string): number | string {
  return numberOrText(THOUSANDS.test(text.trim()) ? text.replace(/[, _]/g, "") : text);
}

/** A number, true, false or a string in quotes, and anything else as a word. */
export function paramValue(text: string): ParamValue {
  const word = text.trim();
  if (/^(true|false)$/i.test(word)) return word.toLowerCase() === "true";
  try {
    return word.startsWith('"') ? JSON.parse(word) : numberOrText(text);
  } catch {
    return text;
  }
}

export function paramText(value: unknown): string {
  return paramValue(String(value)) === value ? String(value) : JSON.stringify(value);
}

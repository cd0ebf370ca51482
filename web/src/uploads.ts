import { sha256 } from "@noble/hashes/sha2.js";
import { api, hex, path } from "./api";

const PIECE_BYTES = 2 ** 22;
/** As limits.UPLOAD_BYTES. Checked here too, so that a file is not read for a minute only to be refused. */
const MOST_BYTES = 1_000_000_000;

/** Send a file unless the service has it, and return its SHA-256. */
export async function upload(file: Blob, signal?: AbortSignal): Promise<string> {
  if (file.size > MOST_BYTES) throw new Error("a file may have at most 1 GB");
  const hasher = sha256.create();
  for (let start = 0; start < file.size; start += PIECE_BYTES) {
    hasher.update(new Uint8Array(await file.slice(start, start + PIECE_BYTES).arrayBuffer()));
    signal?.throwIfAborted();
  }
  const hash = hex(hasher.digest());
  const missing = await api.post<{ hashes: string[] }>("/v1/uploads/missing", { body: { hashes: [hash] }, signal });
  if (missing.hashes.length) await api.put(path`/v1/uploads/${hash}`, { body: file, signal });
  return hash;
}

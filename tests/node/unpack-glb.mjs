// Reads a JSON list of GLB files from standard input. Beside each it writes FILE.plain.glb, in which meshoptimizer's
// own decoder has undone EXT_meshopt_compression.
import { readFileSync, writeFileSync } from "node:fs";
import { MeshoptDecoder } from "meshoptimizer";

const EXTENSION = "EXT_meshopt_compression";

function padded(bytes, filler) {
  return Buffer.concat([bytes, Buffer.alloc(-bytes.length & 7, filler)]);
}

function chunk(type, bytes) {
  const header = Buffer.from(`....${type}`);
  header.writeUInt32LE(bytes.length);
  return Buffer.concat([header, bytes]);
}

function contents(view, binary) {
  const packed = view.extensions?.[EXTENSION];
  const { byteOffset, byteLength } = packed ?? view;
  const stored = binary.subarray(byteOffset, byteOffset + byteLength);
  if (!packed) return stored;
  const decoded = new Uint8Array(view.byteLength);
  MeshoptDecoder.decodeGltfBuffer(decoded, packed.count, packed.byteStride, stored, packed.mode, packed.filter);
  return decoded;
}

function unpack(file) {
  const end = 20 + file.readUInt32LE(12);
  const document = JSON.parse(file.subarray(20, end));
  const parts = document.bufferViews.map((view) => padded(contents(view, file.subarray(end + 8)), 0));
  let length = 0;
  document.bufferViews.forEach((view, number) => {
    Object.assign(view, { buffer: 0, byteOffset: length, extensions: undefined });
    length += parts[number].length;
  });
  document.buffers = [{ byteLength: length }];
  for (const list of ["extensionsUsed", "extensionsRequired"]) {
    document[list] = document[list].filter((name) => name !== EXTENSION);
  }
  const text = padded(Buffer.from(JSON.stringify(document)), " ");
  const plain = Buffer.concat([file.subarray(0, 12), chunk("JSON", text), chunk("BIN\0", Buffer.concat(parts))]);
  plain.writeUInt32LE(plain.length, 8);
  return plain;
}

await MeshoptDecoder.ready;
for (const path of JSON.parse(readFileSync(0, "utf8"))) {
  writeFileSync(`${path}.plain.glb`, unpack(readFileSync(path)));
}

// Reads a JSON list of glTF files from standard input, and prints their errors and warnings as a JSON list.
const { readFileSync } = require("node:fs");
const { dirname, resolve } = require("node:path");
const { validateBytes } = require("gltf-validator");

const WARNING = 1; // Errors are 0; infos and hints are higher.

async function problems(path) {
  const bytes = new Uint8Array(readFileSync(path));
  const externalResourceFunction = async (uri) => new Uint8Array(readFileSync(resolve(dirname(path), uri)));
  try {
    const report = await validateBytes(bytes, { uri: path, maxIssues: 0, externalResourceFunction });
    return report.issues.messages
      .filter((issue) => issue.severity <= WARNING)
      .map((issue) => `${path}: ${issue.code} at ${issue.pointer ?? issue.offset}: ${issue.message}`);
  } catch (refusal) {
    return [`${path}: ${refusal}`];
  }
}

async function main() {
  const found = [];
  for (const path of JSON.parse(readFileSync(0, "utf8"))) {
    found.push(await problems(path));
  }
  console.log(JSON.stringify(found.flat()));
}

main();

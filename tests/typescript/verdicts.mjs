// Compares upvale's verdict on the syntax of each TypeScript file in a folder with `typescript`'s.
// Usage: node tests/typescript/verdicts.mjs UPVALE FOLDER, where FOLDER has it in `node_modules`.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import process from "node:process";

const [upvale, folder] = process.argv.slice(2);
const ts = createRequire(resolve(folder, "index.js"))("typescript");

/** @type {(file: string) => boolean} */
function isValid(file) {
  const text = readFileSync(file, "utf8");
  return ts.createSourceFile(file, text, ts.ScriptTarget.Latest).parseDiagnostics.length === 0;
}

const files = readdirSync(folder, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile() && /\.[cm]?ts$/.test(entry.name))
  .map((entry) => join(entry.parentPath, entry.name));
let differences = 0;
for (const file of files) {
  const ours = spawnSync(upvale, ["explain", file], { stdio: ["ignore", "ignore", "pipe"] });
  if ((ours.status === 0) === isValid(file)) continue;
  differences++;
  console.log(ours.status === 0 ? `only upvale accepts ${file}` : ours.stderr.toString());
}
console.log(`${files.length} files, ${differences} differences`);
process.exitCode = differences === 0 ? 0 : 1;

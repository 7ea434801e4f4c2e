#!/usr/bin/env node
// Runs a script in the playground's build of upvale, for `benches/compare`. Build the page first.

import { readFileSync } from "node:fs";
import { instantiate } from "../dist/machine.js";

const wasm = readFileSync(new URL("../dist/upvale.wasm", import.meta.url));
let wait;
const machine = await instantiate(new WebAssembly.Module(wasm), event => {
  if (event.type === "line") console.log(event.text);
  if (event.type === "idle") wait = event.wait;
  if (event.type === "failure" || event.type === "panic") throw new Error(event.message);
});
machine({ start: { language: "javascript", policy: "auto", max_memory: 1 << 30 } });
machine({ run: readFileSync(process.argv[2], "utf8") });
while (wait !== null) machine("turn");

#!/usr/bin/env node
// Runs a script in the release build of quickjs-emscripten, for `benches/compare`.

import { readFileSync } from "node:fs";
import { getQuickJS } from "quickjs-emscripten";

const vm = (await getQuickJS()).newContext();
const print = vm.newFunction("print", (...values) =>
  console.log(values.map(vm.getString, vm).join(" ")),
);
vm.setProp(vm.global, "print", print);
vm.unwrapResult(vm.evalCode("globalThis.console = { log: print }"));
vm.unwrapResult(vm.evalCode(readFileSync(process.argv[2], "utf8"), "main.js", { type: "global" }));
vm.unwrapResult(vm.runtime.executePendingJobs());

// Node's own command-line debugger, as a client.

import { spawn } from "node:child_process";
import process from "node:process";
import { test } from "node:test";
import { WHOLE_TEST, startTarget, watch } from "./target.mjs";

test("node inspect stops in a closure, changes its variable and steps", WHOLE_TEST, async context => {
  const target = await startTarget(context);
  const client = spawn(process.execPath, ["inspect", target.host]);
  context.after(() => client.kill());
  const screen = watch(client.stdout);
  const enter = (/** @type {string} */ command, /** @type {RegExp} */ answer) => {
    client.stdin.write(`${command}\n`);
    return screen.until(answer);
  };

  await screen.until(/Break on start in \S*counter.js:7[^]*> 7 const counter[^]*debug> /);
  await enter("setBreakpoint('counter.js', 3)", /> 3 +count \+= 1;[^]*debug> /);
  await enter("cont", /break in \S*counter.js:3[^]*debug> /);
  await enter("backtrace", /#0 next \S*counter.js:3:4\s+#1 \(anonymous\) \S*counter.js:8[^]*debug> /);
  await enter("exec .scope", /\[ 'count' \][^]*debug> /);
  await enter("exec count", /41[^]*debug> /);
  await enter("exec count = 99", /99[^]*debug> /);
  await enter("next", /step in \S*counter.js:4[^]*debug> /);
  await enter("exec count", /100[^]*debug> /);
  await enter("cont", /debug> /);
  await target.output.until(/counted 100\n/);
});

// Running programs, and their limits.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { contents, enter, idle, open, page, run, start, useLox, usePolicy } from "./browser.mjs";

test("the WebAssembly file is under 1.5 MB compressed", () => {
  const { length } = gzipSync(readFileSync(new URL("../dist/upvale.wasm", import.meta.url)));
  assert.ok(length < 1_500_000, `it takes ${length} bytes`);
});

test("the counter prints 1, 2, 3 in both languages, and the REPL goes on", async () => {
  assert.deepEqual(await idle(), ["1", "2", "3"]);
  assert.equal(await enter("[await counter(), 'a']"), "[ 4, 'a' ]");
  assert.deepEqual(await contents("cell"), ["4"]);
  assert.deepEqual(await useLox(), ["1", "2", "3"]);
  assert.equal(await enter("counter()"), "4");
});

test("two closures point at one variable, under every policy", async () => {
  await open("Two closures, one variable");
  const kinds = { boxed: "cell", upvalue: "upvalue", linked: "environment", auto: "cell" };
  for (const [policy, kind] of Object.entries(kinds)) {
    assert.deepEqual(await usePolicy(policy), ["Ada has 42"]);
    const shared = page.locator(`.figure.${kind}`, { hasText: /balance.*42/ });
    const arrows = page.locator(`.arrow[data-to="${await shared.getAttribute("data-id")}"]`);
    assert.equal(await arrows.count(), 2);
  }
});

test("timers tell `var` from `let`", async () => {
  const expected = ["var: 4", "var: 4", "var: 4", "let: 1", "let: 2", "let: 3"];
  assert.deepEqual(await open("var against let"), expected);
});

test("only `linked` retains the rows of the leak", async () => {
  await open("The shared-environment leak");
  assert.match(await page.textContent("#retained"), /^\d+ B$/);
  await usePolicy("linked");
  assert.match(await page.textContent("#retained"), /^\d{3} KiB$/);
});

test("garbage stays in the picture until it is collected", async () => {
  await enter("counter = null");
  assert.deepEqual(await contents("garbage"), ["3"]);
  await page.click("#collect");
  await page.waitForFunction(() => !document.querySelector(".garbage"));
  assert.match((await idle()).at(-1), /^Freed \d+ objects/);
});

test("every example and suggestion runs without an error", async () => {
  for (const language of ["javascript", "lox"]) {
    await page.selectOption("#language", language);
    for (const title of await page.locator("#example :enabled").allTextContents()) {
      await open(title);
      for (const suggestion of await page.locator("#tries button").all()) await suggestion.click();
      await idle();
      assert.deepEqual(await page.locator(".error").allTextContents(), [], title);
    }
  }
});

test("a tab explains the variables, and lists the bytecode", async () => {
  await page.getByRole("tab", { name: "Explain" }).click();
  const text = await page.innerText("#explanation");
  assert.match(text, /count\s+cell\s+another function assigns it/);
  assert.match(text, /Return/);
});

test("Stop ends an endless program, and the page goes on", async () => {
  const endless = ["for (;;);", "for (;;) console.log(0)", "setInterval(() => console.log(0))"];
  for (const source of endless) {
    await start(`console.log(0); ${source}`);
    await page.waitForSelector(".line");
    await page.click("#stop");
    assert.match((await idle()).at(-1), /^Stopped/);
    assert.equal(await enter("6 * 7"), "42");
  }
});

test("the end of a flood of output is shown", async () => {
  assert.equal((await run("for (let i = 1; i <= 1e5; i++) console.log(i)")).at(-1), "100000");
});

test("an error is marked in the source", async () => {
  assert.match(
    (await run("'😀';\n'😀', missing")).join(),
    /ReferenceError: missing is not defined/,
  );
  assert.equal(await page.textContent(".cm-lintRange-error"), "missing");
  await useLox();
  assert.equal((await run("print 1 + ;")).length, 1);
  assert.equal(await page.textContent(".cm-lintRange-error"), ";");
});

test("runaway allocation gives a clear error, and the VM lasts", async () => {
  const [error] = await run("let all = []; for (;;) all.push(new Array(1000).fill(0))");
  assert.match(error, /memory limit of 128 MiB.*`all`/);
  assert.equal(await enter("all = null"), "null");
});

test("runaway recursion and deep input give clear errors", async () => {
  const nest = (open, middle, close) =>
    `"${open}".repeat(2e4) + "${middle}" + "${close}".repeat(2e4)`;
  const deep = "Array.from({ length: 1e5 }).reduce(inner => [inner], [])";
  const entries = [
    "(function f() { f(); })()",
    "(function f() { [0].map(f); })()",
    "(function f() { [0, 1].sort(f); })()",
    "(function f() { 'a'.replace(/a/, f); })()",
    "(function f() { eval('f()'); })()",
    "({ toString() { return `${this}`; } }) + ''",
    "(p => p.x)(new Proxy({}, { get: (_, key, proxy) => proxy[key] }))",
    `JSON.stringify(${deep})`,
    `${deep}.flat(Infinity)`,
    `JSON.parse(${nest("[", "", "]")})`,
    `new RegExp(${nest("(?:a|", "", ")*")})`,
    `eval(${nest("(", "1", ")")})`,
    `eval(${nest("function f() {", "", "}")})`,
    `eval(${nest("", "f", ".f()")})`,
  ];
  for (const entry of entries) {
    assert.match(await enter(entry), /^(Range|Syntax)Error: .*(stack|deep|long)/s, entry);
  }
  await useLox();
  assert.match(await enter("fun f() { f(); } f();"), /^Stack overflow/);
  assert.match(await enter("(".repeat(5000)), /Can't nest/);
});

test("the deepest source that is accepted also compiles", async () => {
  const lines = await run(`
    const shapes = [["(", ")"], ["[", "]"], ["(", ")+f+f+f"], ["f(", ")"], ["({ a: ", "})"], ["\`\${", "}\`"], ["f => ", ""],
      ["(class { m() { ", " } })"], ["(async function* () { for await (f of f) ", " })"], ["f ? f : ", ""],
      ["try { ", " } finally {}"], ["switch (f) { case 1: ", "}"], ["if (f); else ", ""], ["[f = ", "] = f"],
      ["", "+f"], ["", "&&f"], ["", "?.f"], ["", ".f()"], ["", "[f]"]];
    for (const [open, close] of shapes) {
      let [depth, failure] = [0];
      while (!failure) {
        depth += 8;
        try { Function(open.repeat(depth) + "f" + close.repeat(depth)); } catch (error) { failure = error; }
      }
      console.log(depth > 30 && /the limit is/.test(failure.message) || open + close + depth + failure);
    }`);
  assert.deepEqual(new Set(lines), new Set(["true"]));
});

test("after a trap the page says so, and goes on in a new VM", async () => {
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function () {
      Worker.prototype.postMessage = postMessage;
      this.postMessage(["a request that makes the VM panic"]);
    };
  });
  await enter("1");
  assert.match(await page.textContent(".error"), /^The VM crashed: /);
  assert.equal(await enter("typeof counter"), "'undefined'");
});

test("text that looks like HTML stays text", async () => {
  const markup = "<img src=x><b>x</b>";
  const lines = await run(`var text = "${markup}", keyed = { [text]() {} };
    console.log(text); throw new Error(text)`);
  assert.equal(lines[0], markup);
  assert.match(lines[1], /Error: <img src=x>/);
  assert.ok((await contents("roots")).includes(`"${markup}"`));
  assert.equal(await page.locator("main :is(img[src=x], b)").count(), 0);
});

test("nothing spills over the side of a phone", async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  await open("Two closures, one variable");
  assert.equal(await page.$eval("html", html => html.scrollWidth - html.clientWidth), 0);
});

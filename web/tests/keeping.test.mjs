// The user's work is not lost: to a reload, a switch of language or policy, or a link.

import assert from "node:assert/strict";
import { test } from "node:test";
import { contents, enter, idle, open, page, run, useLox, usePolicy } from "./browser.mjs";

const source = () => page.getByLabel("Source").innerText();

test("a reload keeps the program, its language and its policy", async () => {
  await useLox();
  await usePolicy("boxed");
  await run("print 6 * 7;");
  await page.reload();
  assert.deepEqual(await idle(), ["42"]);
  assert.ok(await page.isChecked("[value=boxed]"));
});

test("a link carries a program to another browser, and replaces no draft there", async () => {
  await usePolicy("linked");
  await run('console.log("a & b + ü #1 %")');
  await page.click("#share");
  const link = page.url();
  await usePolicy("auto");
  await run("console.log('mine')");
  assert.doesNotMatch(page.url(), /#/);

  await page.goto("about:blank");
  await page.goto(link);
  assert.deepEqual(await idle(), ["a & b + ü #1 %"]);
  assert.ok(await page.isChecked("[value=linked]"));
  assert.deepEqual(await open("A counter"), ["mine"]);
});

test("a program from a link cannot put markup in the page", async () => {
  const markup = "<img src=x><b>x</b>";
  const code = `var map = new Map([["${markup}", 1]]); console.log("${markup}"); // </div>${markup}`;
  const fields = new URLSearchParams({ code, language: markup, policy: `"]${markup}` });
  await page.evaluate(hash => (location.hash = hash), fields.toString());
  await page.waitForSelector(".line:has-text('<img')");
  assert.deepEqual(await idle(), [markup]);
  assert.equal(await page.locator("img[src=x], b").count(), 0);
});

test("an edited example can be restored", async () => {
  assert.ok(await page.isHidden("#restore"));
  await run("console.log('edited')");
  await page.click("#restore");
  assert.deepEqual(await idle(), ["1", "2", "3"]);
  assert.ok(await page.isHidden("#restore"));
});

test("switching the language keeps what was typed", async () => {
  await run("print 1;");
  assert.deepEqual(await useLox(), ["1"]);
  assert.equal(await source(), "print 1;");
});

test("changing the policy enters the REPL's lines again", async () => {
  await enter("counter()");
  assert.deepEqual(await usePolicy("boxed"), ["1", "2", "3", "counter()", "4"]);
  assert.deepEqual(await contents("cell"), ["4"]);
});

test("Explain covers the REPL's lines", async () => {
  await enter("let tick = (ticks => () => ++ticks)(0)");
  await page.getByRole("tab", { name: "Explain" }).click();
  assert.match(await page.innerText("#explanation"), /count\s+cell.*ticks\s+cell/s);
});

test("TypeScript runs in the editor and at the prompt", async () => {
  await page.selectOption("#language", "typescript");
  assert.deepEqual(await idle(), ["1", "2", "3"]);
  assert.match(await source(), /type Counter/);
  assert.equal(await enter("(counter as Counter)()"), "4");
});

test("the editor's program may await, and the REPL sees its variables", async () => {
  assert.deepEqual(
    await run(
      "const slow = await new Promise(go => setTimeout(go, 5, 7)); console.log(slow); [slow]",
    ),
    ["7"],
  );
  assert.equal(await page.locator(".figure.object").count(), 0);
  assert.equal(await enter("slow"), "7");
});

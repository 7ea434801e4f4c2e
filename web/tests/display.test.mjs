// What the page shows is true, can be reached by keyboard, and fits a phone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { enter, idle, open, page, paste, run, start, usePolicy } from "./browser.mjs";

const keys = selector => page.locator(selector).locator(".key").allTextContents();

test("Collect frees what the diagram shows as unreachable", async () => {
  await open("The shared-environment leak");
  for (const [policy, unit] of [
    ["linked", "KiB"],
    ["auto", "B"],
  ]) {
    await usePolicy(policy);
    await page.click("#run").then(idle);
    await enter("describe = null");
    const shown = (await page.textContent("#garbage")).replace(" unreachable", "");
    await page.click("#collect");
    assert.match(await page.textContent(".note"), new RegExp(`, ${shown}\\.$`));
    assert.ok(shown.endsWith(` ${unit}`), shown);
  }
});

test("Stop says where the program was, after all that it printed", async () => {
  await start("for (let i = 1; i <= 300; i++) console.log(i);\n\nfor (;;) {}");
  await page.waitForSelector(".line:text-is('300')");
  assert.equal(await page.locator("#diagram.stale").count(), 1);
  await page.click("#stop");
  assert.match((await idle()).at(-1), /^Stopped at line 3\./);
  assert.equal(await page.textContent(".current"), "for (;;) {}");
  await page.waitForSelector("#diagram:not(.stale)");
  assert.equal(await page.locator(".figure.closure").count(), 0);
});

test("Tab leaves the editor, and Run shows the focus", async () => {
  await page.getByLabel("Source").press("Tab");
  assert.equal(await page.locator("#editor:focus-within").count(), 0);
  await page.getByLabel("Language").focus();
  while (!(await page.locator("#run:focus").count())) await page.keyboard.press("Tab");
  const ring = await page.$eval("#run", run => {
    const { outlineStyle, outlineOffset } = getComputedStyle(run);
    return [outlineStyle, parseFloat(outlineOffset) > 0];
  });
  assert.deepEqual(ring, ["solid", true]);
});

test("on a phone every card and policy is whole, and its text can be read", async () => {
  await open("The shared-environment leak");
  await usePolicy("linked");
  for (const width of [390, 320]) {
    await page.setViewportSize({ width, height: 740 });
    await page.waitForFunction(() => {
      const isWhole = (element, frame) =>
        element.getBoundingClientRect().right <= frame.getBoundingClientRect().right;
      const all = selector => [...document.querySelectorAll(selector)];
      return (
        all(".figure, #policies label").every(it => isWhole(it, it.closest(".panel"))) &&
        document.querySelector("#diagram svg").getScreenCTM().a >= 0.85 &&
        document.documentElement.scrollWidth === document.documentElement.clientWidth
      );
    });
  }
});

test("a variable that is declared again has one row", async () => {
  await run("let a = 1, b = 2");
  await enter("let a = 3");
  assert.deepEqual((await keys(".roots")).sort(), ["a", "b"]);
});

test("a Map goes by its keys, and a Set by its members", async () => {
  await run("const map = new Map([['pear', 5]]), set = new Set(['fig'])");
  assert.deepEqual(await keys(".object:has-text('Map')"), ['"pear" =>']);
  assert.equal(await page.textContent(".object:has-text('Set') .content"), '"fig"');
});

test("a module's cells have its names", async () => {
  await run("export let total = 1, count = 2");
  assert.deepEqual((await page.locator(".cell .name").allTextContents()).sort(), [
    "count",
    "total",
  ]);
});

test("what hangs from a builtin is drawn and counted", async () => {
  await run("Math.rows = new Array(10_000).fill(0)");
  assert.deepEqual(await keys(".roots"), ["Math.rows"]);
  assert.equal(await page.textContent("#retained"), "78 KiB");
});

test("pointing at a card tints its line after an edit too", async () => {
  await page.getByLabel("Source").press("ControlOrMeta+Home");
  await paste("// one\n// two\n");
  await page.hover(".figure.cell");
  assert.match(await page.textContent(".pointed"), /let count = 0/);
});

test("the key has the colour of each kind of card", async () => {
  for (const kind of ["closure", "cell"]) {
    const colour = await page.$eval(`#key .${kind}`, it => getComputedStyle(it).color);
    assert.equal(
      await page.$eval(`.figure.${kind} .kind`, it => getComputedStyle(it).fill),
      colour,
    );
  }
});

// Stepping through a program, forwards and back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { contents, idle, open, page, paste, run, useLox } from "./browser.mjs";

/** Gives the line that is marked once the program has paused. */
async function paused() {
  await page.waitForSelector("body[data-state=paused]");
  return (await page.textContent(".current")).trim();
}

const press = button => page.click(`#${button}`).then(paused);
const transcript = () => page.locator("#output > div").allTextContents();

async function runTo(text) {
  await page.locator(".cm-line", { hasText: text }).click();
  return press("to-line");
}

test("an upvalue is open while its frame runs, and then closes", async () => {
  for (const choose of [idle, useLox]) {
    await open("An upvalue closes");
    await choose();
    assert.equal(await runTo("return inner"), "return inner;");
    const frame = page.locator(".figure.frame", { hasText: "outer" });
    assert.match(await frame.textContent(), /r\d secret2/);
    const from = await page.getAttribute(".figure.upvalue.open", "data-id");
    const arrow = `.arrow[data-from="${from}"][data-to="${await frame.getAttribute("data-id")}"]`;
    assert.equal(await page.locator(arrow).count(), 1);

    assert.match(await runTo(/reveal\(\)/), /reveal\(\)/);
    assert.equal(await page.textContent(".figure.upvalue .kind"), "closed upvalue");
    assert.deepEqual(await contents("upvalue"), ["2"]);
    assert.equal(await frame.count(), 0);
  }
});

test("Step enters a call, Over does not, and Back undoes either with its output", async () => {
  await run("function f() {\n  console.log('in');\n}\nf();\nf();\nconsole.log('end');");
  assert.equal(await press("into"), "f();");
  assert.equal(await press("into"), "console.log('in');");
  assert.equal(await press("back"), "f();");
  await press("over");
  assert.equal(await press("over"), "console.log('end');");
  assert.deepEqual(await transcript(), ["in", "in"]);
  await press("back");
  assert.deepEqual(await transcript(), ["in"]);

  await press("over");
  await page.click("#into");
  assert.deepEqual(await idle(), ["in", "in", "end", "The program has ended."]);
  assert.equal(await press("back"), "console.log('end');");
});

test("the prompt works in the paused frame, and what it changes lasts", async () => {
  await runTo("return count");
  await page.fill("#prompt", "count = 41");
  await page.press("#prompt", "Enter");
  await paused();
  assert.deepEqual(await contents("cell"), ["41"]);
  await runTo("return count");
  assert.deepEqual(await transcript(), ["count = 41", "41", "41"]);
  assert.deepEqual(await contents("cell"), ["42"]);
});

test("another policy shows the same pause", async () => {
  await runTo("return count");
  await page.check("[value=linked]");
  assert.equal(await paused(), "return count;");
  assert.deepEqual(await contents("environment"), ["1"]);
});

test("stepping follows timers and awaits, and chance repeats", async () => {
  await run(
    "const n = Math.random();\nawait new Promise(go => setTimeout(go, 9));\nconsole.log(n);\n0;",
  );
  await runTo(/^0;/);
  const printed = await transcript();
  assert.equal(await press("back"), "console.log(n);");
  await press("over");
  assert.deepEqual(await transcript(), printed);
});

test("on a phone the stepping buttons stay in view beside the diagram", async () => {
  await page.setViewportSize({ width: 320, height: 700 });
  await open("An upvalue closes");
  await runTo("return inner");
  await page.locator(".figure.upvalue").scrollIntoViewIfNeeded();
  const onTop = await page.$eval("#into", button => {
    const { x, y, width, height } = button.getBoundingClientRect();
    return [scrollY > 300, document.elementFromPoint(x + width / 2, y + height / 2)?.id];
  });
  assert.deepEqual(onTop, [true, "into"]);
});

test("Stop ends a step that never does", async () => {
  await run("function spin() { for (;;); }");
  await page.getByLabel("Source").press("ControlOrMeta+End");
  await paste("\nspin();");
  await press("into");
  await page.click("#over");
  await page.click("#stop");
  assert.match((await idle()).at(-1), /^Stopped/);
});

// Opens the built page in headless Chromium for each test.
// CHROMIUM names a browser other than the one on PATH.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, afterEach, beforeEach } from "node:test";
import { chromium } from "playwright-core";
import { serve } from "../scripts/server.mjs";

const onPath = process.env.PATH.split(delimiter).map(folder => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
assert.ok(executablePath, "these tests need `chromium` on PATH, or its path in CHROMIUM");

const server = await serve(0);
const browser = await chromium.launch({ executablePath });
export let page;
let problems;

beforeEach(async () => {
  [page, problems] = [await (await browser.newContext()).newPage(), []];
  page.on("pageerror", error => problems.push(error));
  page.on(
    "request",
    request => request.url().startsWith(server.url) || problems.push(request.url()),
  );
  await page.goto(server.url);
  await idle();
});

afterEach(async () => {
  await page.context().close();
  assert.deepEqual(problems, []);
});

after(async () => {
  await browser.close();
  server.close();
});

/** Waits for the program to end, and gives its transcript. */
export async function idle() {
  await page.waitForSelector("body[data-state=idle]");
  return page.locator("#output > div").allTextContents();
}

export async function start(source) {
  await page.getByLabel("Source").press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
  await page.click("#run");
}

export const run = source => start(source).then(idle);
export const open = label => page.selectOption("#example", { label }).then(idle);
export const usePolicy = name => page.check(`[value=${name}]`).then(idle);
export const useLox = () => page.selectOption("#language", "lox").then(idle);
export const contents = kind => page.locator(`.figure.${kind} .content`).allTextContents();

/** Gives the last line of the transcript. */
export async function enter(entry) {
  await page.fill("#prompt", entry);
  await page.press("#prompt", "Enter");
  return (await idle()).at(-1);
}

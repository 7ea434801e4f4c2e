// Opens the built page in a headless browser for each test: Chromium, or with BROWSER_NAME=firefox
// a stock Firefox. CHROMIUM and FIREFOX name programs other than those on PATH.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, afterEach, beforeEach } from "node:test";
import { chromium, firefox } from "playwright-core";
import { serve } from "../scripts/server.mjs";

const BROWSERS = {
  chromium: { driver: chromium, programs: ["chromium"] },
  // This channel speaks WebDriver BiDi, and so needs no patched build. Playwright 1.65 and 1.66
  // send it a command that Firefox 157 does not have.
  firefox: { driver: firefox, programs: ["firefox", "firefox-esr"], channel: "moz-firefox" },
};
const name = process.env.BROWSER_NAME ?? "chromium";
assert.ok(Object.hasOwn(BROWSERS, name), "BROWSER_NAME is `chromium` or `firefox`");
const { driver, programs, channel } = BROWSERS[name];

const folders = process.env.PATH.split(delimiter);
const onPath = folders.flatMap(folder => programs.map(program => join(folder, program)));
const variable = name.toUpperCase();
const executablePath = process.env[variable] ?? onPath.find(existsSync);
assert.ok(executablePath, `these tests need \`${name}\` on PATH, or its path in ${variable}`);

const server = await serve(0);
const browser = await driver.launch({ executablePath, channel });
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

/** Pastes into the editor. In Firefox, the driver's `insertText` adds stray line breaks. */
export const paste = text =>
  page.getByLabel("Source").evaluate((editor, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    editor.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));
  }, text);

export async function start(source) {
  await page.getByLabel("Source").press("ControlOrMeta+a");
  await paste(source);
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

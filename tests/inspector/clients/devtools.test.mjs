// Chromium's own DevTools, driven through its interface. CHROMIUM names a browser other than the one on PATH.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { startTarget } from "./target.mjs";

const onPath = (process.env.PATH ?? "").split(delimiter).map(folder => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
assert.ok(executablePath, "this test needs `chromium` on PATH, or its path in CHROMIUM");

test("DevTools debugs a closure, and takes a heap snapshot", async context => {
  const target = await startTarget(context);
  const browser = await chromium.launch({ executablePath });
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.setDefaultTimeout(60_000);
  await page.goto(`devtools://devtools/bundled/js_app.html?v8only=true&panel=sources&ws=${target.host}${target.path}`);
  const pausedAt = (/** @type {string} */ code) => page.locator(".cm-executionLine", { hasText: code }).waitFor();
  const variable = (/** @type {string} */ name) => page.locator(`[data-object-property-name-for-test="${name}"]`);
  const button = (/** @type {RegExp} */ name) => page.getByRole("button", { name }).first();

  await pausedAt("makeCounter(41)");
  await page.locator(".cm-lineNumbers .cm-gutterElement", { hasText: /^3$/ }).click();
  await page.locator(".cm-breakpoint").waitFor();
  await button(/^Resume script execution/).click();
  await pausedAt("count += 1");

  await page.locator(".scope-chain-sidebar-pane-section-title", { hasText: "Closure" }).click();
  await variable("count").getByText("41").dblclick();
  await page.keyboard.type("99");
  await page.keyboard.press("Enter");
  await variable("count").getByText("99").waitFor();
  await button(/^Step over/).click();
  await pausedAt("return count");
  await variable("count").getByText("100").waitFor();
  await button(/^Resume script execution/).click();
  await target.output.until(/counted 100\n/);

  await page.getByRole("tab", { name: "Memory" }).click();
  await page.getByText("Take snapshot", { exact: true }).click();
  await page.locator(".data-grid").getByText("Basket", { exact: true }).first().waitFor();
});

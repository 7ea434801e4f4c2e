// Chromium's own DevTools, driven through its interface. CHROMIUM names a browser other than the one on PATH.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { PATIENCE_MS, WHOLE_TEST, startTarget } from "./target.mjs";

const onPath = (process.env.PATH ?? "").split(delimiter).map(folder => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
assert.ok(executablePath, "this test needs `chromium` on PATH, or its path in CHROMIUM");

test("DevTools debugs a closure, and takes a heap snapshot and a CPU profile", WHOLE_TEST, async context => {
  const target = await startTarget(context);
  const browser = await chromium.launch({ executablePath, timeout: PATIENCE_MS });
  context.after(() => browser.close(), WHOLE_TEST);
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.setDefaultTimeout(PATIENCE_MS);
  // Otherwise a dialog opens over the first profile, and takes the next click.
  await page.addInitScript(() => globalThis.localStorage.setItem("hide-shortcuts-dialog-for-test", "true"));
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
  // The field appears a moment later, and keys that come before it are lost.
  const field = variable("count").locator("[contenteditable]:focus");
  await field.fill("99");
  await field.press("Enter");
  await variable("count").getByText("99").waitFor();
  await button(/^Step over/).click();
  await pausedAt("return count");
  await variable("count").getByText("100").waitFor();
  await button(/^Resume script execution/).click();
  await target.output.until(/counted 100\n/);

  await page.getByRole("tab", { name: "Memory" }).click();
  await page.getByText("Take snapshot", { exact: true }).click();
  await page.locator(".data-grid").getByText("Basket", { exact: true }).first().waitFor();

  await page.getByRole("tab", { name: "Performance" }).click();
  await button(/^Record/).click();
  await page.locator(".timeline-status-dialog").getByText(/^(Tracing|Profiling|Recording)/).waitFor();
  await page.waitForTimeout(1000); // The length of the profile.
  await page.locator(".timeline-status-dialog").getByText("Stop", { exact: true }).click();
  await page.getByRole("tab", { name: "Bottom-up" }).click();
  await page.locator(".data-grid tr", { hasText: /spin.*counter\.js:13/ }).waitFor();
});

// Builds the page into `dist`: the VM with cargo, and the rest with esbuild.

import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const WEB = fileURLToPath(new URL("..", import.meta.url));
const VM = join(WEB, "vm");
const TARGET = "wasm32-unknown-unknown";

/**
 * @param {string} advice
 * @returns {never}
 */
function fail(advice) {
  console.error(`error: ${advice}`);
  process.exit(1);
}

function checkRust() {
  const args = ["--print", "target-libdir", "--target", TARGET];
  const asked = spawnSync("rustc", args, { cwd: VM, encoding: "utf8" });
  if (asked.status !== 0 || spawnSync("cargo", ["--version"]).status !== 0) {
    fail("the playground needs Rust. Install it from https://rustup.rs");
  }
  if (!existsSync(asked.stdout.trim())) {
    fail(`Rust has no WebAssembly target. Install it with: rustup target add ${TARGET}`);
  }
}

/** Installs the pinned packages, if the pins are newer. */
function installPackages() {
  const modified = (/** @type {string} */ file) =>
    statSync(join(WEB, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (modified("node_modules/.package-lock.json") >= modified("package-lock.json")) return;
  const { status } = spawnSync("npm ci --silent", { cwd: WEB, stdio: "inherit", shell: true });
  if (status !== 0) fail("`npm ci` failed in `web`. It needs Node 20 or later, with npm");
}

function buildVm() {
  const args = ["build", "--release", "--target-dir", "target"];
  const { status } = spawnSync("cargo", args, { cwd: VM, stdio: "inherit" });
  if (status !== 0) fail("the VM did not build");
  mkdirSync(join(WEB, "dist"), { recursive: true });
  copyFileSync(
    join(VM, "target", TARGET, "release/upvale_web.wasm"),
    join(WEB, "dist/upvale.wasm"),
  );
}

async function bundle() {
  const { build } = await import("esbuild");
  const files = ["index.html", "icon.svg", "style.css", "main.ts", "worker.ts", "machine.ts"];
  await build({
    absWorkingDir: WEB,
    entryPoints: files.map(file => `src/${file}`),
    loader: { ".html": "copy", ".svg": "copy" },
    outdir: "dist",
    format: "esm",
    bundle: true,
    minify: true,
  });
}

checkRust();
installPackages();
buildVm();
await bundle();

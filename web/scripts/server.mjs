// Serves `dist` to this machine alone.

import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";

const DIST = new URL("../dist/", import.meta.url);

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * @param {number} port 0 takes any that is free.
 * @returns {Promise<{ url: string, close: () => void }>}
 */
export function serve(port) {
  const server = createServer((request, response) => {
    const name = request.url?.split("?")[0]?.slice(1) || "index.html";
    if (!readdirSync(DIST).includes(name)) return void response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": TYPES[extname(name)], "Cache-Control": "no-cache" });
    response.end(readFileSync(new URL(name, DIST)));
  });
  return new Promise((resolve, reject) => {
    server.on("error", reject).listen(port, "127.0.0.1", () => {
      const address = /** @type {import("node:net").AddressInfo} */ (server.address());
      resolve({ url: `http://localhost:${address.port}/`, close: () => server.close() });
    });
  });
}

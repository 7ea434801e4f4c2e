import js from "@eslint/js";

const hostGlobals = [
  "console",
  "print",
  "setTimeout",
  "clearTimeout",
  "setInterval",
  "clearInterval",
  "queueMicrotask",
  "performance",
  "scriptArgs",
  "readStdin",
  "gc",
  "memoryUsage",
  "heapSnapshot",
];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: Object.fromEntries(hostGlobals.map((name) => [name, "readonly"])) },
    rules: { eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }] },
  },
  {
    files: ["benches/packages/**"],
    languageOptions: { globals: { TextDecoder: "readonly", TextEncoder: "readonly" } },
  },
  { files: ["**/*.js"], languageOptions: { sourceType: "script" } },
];

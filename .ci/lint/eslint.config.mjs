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

const readonly = (names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

export default [
  { ignores: ["benches/embedding/bundles", "**/target"] },
  js.configs.recommended,
  {
    languageOptions: { globals: readonly(hostGlobals) },
    rules: { eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }] },
  },
  {
    files: ["benches/packages/**", "benches/programs/web/**"],
    languageOptions: { globals: readonly(["TextDecoder", "TextEncoder", "URL", "URLSearchParams"]) },
  },
  { files: ["**/*.js"], languageOptions: { sourceType: "script" } },
];

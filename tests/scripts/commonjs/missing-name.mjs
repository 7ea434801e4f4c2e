import { absent } from "./parts/even.cjs";
// stderr: The module "./parts/even.cjs" is CommonJS, and has no export named 'absent'
// stderr: missing-name.mjs:1:10
// exit: 1

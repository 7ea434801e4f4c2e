import { absent } from "./parts/counter.mjs";
// stderr: has no export named 'absent'
// stderr: missing-export.mjs:1:10
// exit: 1

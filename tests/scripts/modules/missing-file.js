import("./absent.mjs");
// stderr: there is no such file
// stderr: missing-file.js:1:1
// exit: 1

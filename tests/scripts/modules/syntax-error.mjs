await import("./parts/broken.mjs");
// stderr: broken.mjs:2:23
// stderr: export const broken = ;
// exit: 1

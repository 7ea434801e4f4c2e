await new Promise(() => {});
// stderr: a top-level await never finished
// exit: 1

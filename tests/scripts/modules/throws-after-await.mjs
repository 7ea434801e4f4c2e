setInterval(() => {}, 1000);
await 0;
null.size;
// stderr: error: TypeError
// exit: 1

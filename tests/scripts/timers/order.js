// Jobs run before timers, and timers by their delay and then as they were set.
setTimeout(console.log, 20, "late", "with arguments");
setTimeout(() => { console.log("first"); queueMicrotask(() => console.log("its job")); });
setTimeout(() => console.log("second"), -5);
clearTimeout(setTimeout(() => console.log("cancelled"), 1));
let ticks = 0;
const interval = setInterval(() => { console.log("tick", ++ticks); if (ticks === 2) clearInterval(interval); }, 4);
queueMicrotask(() => console.log("job"));
// expect: job
// expect: first
// expect: its job
// expect: second
// expect: tick 1
// expect: tick 2
// expect: late with arguments
// flags: --seed 1

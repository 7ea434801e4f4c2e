// flags: --env MODE=test
console.log(process.env, process.argv.length, global === globalThis); // expect: { MODE: 'test' } 2 true
console.log(String(process), process.versions.node); // expect: [object Object] undefined
process.nextTick((a, b) => console.log(a + b), 1, 2);
console.log("first"); // expect: first
// expect: 3

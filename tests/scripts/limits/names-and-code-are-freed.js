// Property names, shapes and compiled code are garbage too.
// no-stress: it would collect more than a million times
// flags: --max-memory 16M
let n = 0;
for (let i = 0; i < 500000; i++) n += Object.keys({ ["key" + i]: i }).length;
for (let i = 0; i < 100000; i++) n += new Function("return " + i + " - " + i)();
console.log(n);
// expect: 500000

// A module that threw, or that is deleted from the cache, runs again. The old one is freed.
try { require("./parts/counter.cjs"); } catch (error) { console.log(error.message); } // expect: first try
console.log(require("./parts/counter.cjs")); // expect: { run: 2, isMain: false, parent: '.' }
const old = new WeakRef(require("./parts/counter.cjs"));
delete require.cache[require.resolve("./parts/counter.cjs")];
console.log(require("./parts/counter.cjs").run); // expect: 3
setTimeout(() => { gc(); console.log(old.deref()); }); // expect: undefined

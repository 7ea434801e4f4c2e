// fromAsync awaits each item, and closes the iterator when the mapper fails.
async function* count() { try { yield 1; yield 2; } finally { console.log("closed"); } }
Array.fromAsync([Promise.resolve(1), 2], async n => n * 2)
  .then(all => console.log(all.join()))
  .then(() => Array.fromAsync(count(), () => { throw "refused"; }))
  .catch(reason => console.log(reason));
// expect: 2,4
// expect: closed
// expect: refused

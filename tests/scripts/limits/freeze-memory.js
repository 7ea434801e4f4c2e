// flags: --max-memory 256M
console.log(Object.freeze(Array(2e7).fill(1)).length); // expect: 20000000
// no-stress: it has a great many elements

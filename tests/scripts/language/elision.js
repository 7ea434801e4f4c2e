// A hole in an array pattern steps the iterator without reading the value.
let reads = 0;
const endless = { [Symbol.iterator]: () => ({ next: () => ({ get value() { return ++reads; } }) }) };
const [, , third] = endless;
console.log(third, reads);
// expect: 1 1

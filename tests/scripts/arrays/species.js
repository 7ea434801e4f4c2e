// Results are of the receiver's class, however late that was arranged.
class Stack extends Array {}
console.log(Stack.of(1, 2).slice(1) instanceof Stack, Stack.of(1).toReversed() instanceof Stack);
console.log([1].concat(2) instanceof Stack);
Object.defineProperty(Array, Symbol.species, { value: Stack });
console.log([1].concat(2) instanceof Stack, [1].splice(0) instanceof Stack);
// expect: true false
// expect: false
// expect: true true

// A trap's answer is checked against the target as it is when the trap returns.
function attempt(work) {
  try { return work(); } catch (error) { return error.name; }
}
const read = (target, get) => attempt(() => new Proxy(target, { get }).a);
console.log(read({ a: 1 }, () => 2), read([], (_, key) => key), read(Object.freeze({ a: 1 }), () => 1));
console.log(read({ a: 1 }, target => { try { Object.freeze(target); return 2; } catch { return "caught"; } }));
console.log(read({}, function* () {}).next().done, read({}, async () => 1) instanceof Promise);

const sloppy = (target, set) => attempt(() => (new Proxy(target, { set })[0] = 5));
const strict = (target, set) => attempt(() => { "use strict"; return (new Proxy(target, { set }).a = 5); });
console.log(sloppy({}, () => false), strict({}, () => false), strict({}, () => 1));
console.log(sloppy(Object.freeze([5]), () => true), sloppy([4], target => Object.freeze(target)));

// With no trap for the assignment, those for the definition still see it.
const seen = [];
const watched = new Proxy({}, { defineProperty: (target, key, change) => seen.push(key) && Reflect.defineProperty(target, key, change) });
watched.a = 1;
Reflect.set({}, "b", 2, watched);
const plain = new Proxy({ get self() { return this; }, set self(value) { seen.push(this === plain); } }, {});
plain.self = plain.c = 3;
console.log(seen.join(), watched.b, plain.self === plain, plain.c);
// expect: 2 a 1
// expect: TypeError
// expect: true true
// expect: 5 TypeError 5
// expect: 5 TypeError
// expect: a,b,true 2 true 3

// Code that has seen ordinary objects does not write to frozen or sealed ones with the same keys.
function write(object) {
  object.a = 2;
  object.b = 3;
  return JSON.stringify(object);
}
for (const close of [it => it, Object.preventExtensions, Object.seal, Object.freeze, it => it]) {
  const [first, second] = [close({ a: 1 }), close({ a: 1 })];
  console.log(write(first), write({ ...second }), Reflect.set(second, "c", 1), delete first.a);
}
class Counter {
  #count = 0;
  next() { return ++this.#count; }
}
console.log(Object.freeze(new Counter()).next());
try { Object.assign(Object.seal({}), { a: 1 }); } catch (error) { console.log(error.name); }
// expect: {"a":2,"b":3} {"a":2,"b":3} true true
// expect: {"a":2} {"a":2,"b":3} false true
// expect: {"a":2} {"a":2,"b":3} false false
// expect: {"a":1} {"a":2,"b":3} false false
// expect: {"a":2,"b":3} {"a":2,"b":3} true true
// expect: 1
// expect: TypeError

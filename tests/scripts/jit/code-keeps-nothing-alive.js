// Native code has inlined a closure, and checked a shape, of which nothing else is left.
const call = (f, object) => f() + object.x;
function warm() {
  const [held, prototype] = [{ n: 1 }, {}];
  const [f, object] = [() => held.n, { __proto__: prototype, x: 1 }];
  for (let i = 0; i < 50; i++) call(f, object);
  return [held, f, prototype].map((it) => new WeakRef(it));
}
const references = warm();
setTimeout(() => {
  gc();
  console.log(references.map((it) => it.deref() === undefined).join(), call(() => 1, { x: 2 }));
});
// expect: true,true,true 3

const registry = new FinalizationRegistry(held => print("cleaned", held));
const token = {}, survivor = {};
const reference = (() => {
  const target = {};
  registry.register(target, "target", target);
  registry.register({}, "unregistered", token);
  registry.register(survivor, "survivor");
  return new WeakRef(target);
})();
gc();
print(typeof reference.deref(), registry.unregister(token), registry.unregister(token));
// expect: object true false
setTimeout(() => {
  gc();
  setTimeout(() => print(reference.deref(), typeof survivor, typeof registry));
});
// expect: cleaned target
// expect: undefined object object

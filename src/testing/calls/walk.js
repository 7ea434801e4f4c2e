// Lists every function that can be reached from the global object or from a sample's prototypes,
// each with an expression that names it. It calls none of them.
(function (sampleSources) {
  const samples = sampleSources.map(source => Object((0, eval)(`(${source})`)));
  const functions = [], keys = new Set(), seen = new Set(), pending = [];
  const isName = key => typeof key === "string" && /^[A-Za-z_$][\w$]*$/.test(key);
  const inherits = (sample, holder) => Object.prototype.isPrototypeOf.call(holder, sample);

  function keySource(key) {
    if (typeof key === "string") return JSON.stringify(key);
    return Symbol[key.description?.slice("Symbol.".length)] === key ? key.description : null;
  }

  function reach(value, path, holder = null, holderPath = "undefined", member = null) {
    if (Object(value) !== value || seen.has(value)) return;
    seen.add(value);
    pending.push([value, path]);
    if (typeof value !== "function") return;
    const receivers = samples.flatMap((sample, index) => holder && inherits(sample, holder) ? [index] : []);
    const length = Math.min(Object.getOwnPropertyDescriptor(value, "length")?.value >>> 0, 8);
    const isClass = Object.hasOwn(value, "prototype") || value === Proxy;
    functions.push({ path, holder: holderPath, member, receivers, length, isClass });
  }

  function explore(root, rootPath) {
    reach(root, rootPath);
    for (const [holder, path] of pending) {
      for (const key of Reflect.ownKeys(holder)) {
        const source = keySource(key);
        if (source === null) continue;
        keys.add(source);
        const member = isName(key) ? `.${key}` : `[${source}]`;
        const { value, get, set } = Object.getOwnPropertyDescriptor(holder, key);
        reach(value, holder === globalThis && isName(key) ? key : path + member, holder, path, member);
        const descriptor = `Object.getOwnPropertyDescriptor(${path}, ${source})`;
        reach(get, `${descriptor}.get`, holder, path);
        reach(set, `${descriptor}.set`, holder, path);
      }
      reach(Object.getPrototypeOf(holder), `Object.getPrototypeOf(${path})`);
    }
    pending.length = 0;
  }

  explore(globalThis, "globalThis");
  samples.forEach((sample, index) =>
    explore(Object.getPrototypeOf(sample), `Object.getPrototypeOf(${sampleSources[index]})`));
  return { functions, keys: [...keys] };
})

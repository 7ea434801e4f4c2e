// Properties, prototypes, proxies, collections and JSON.
/* global idiom, sum */

idiom("literal", 50000, (N) => sum(N, (i) => ({ x: i, y: 2, z: 3 }).y));

idiom("as-map", 30000, (N) => {
  const o = {};
  for (let i = 0; i < N; i++) o["k" + i] = i;
  let s = 0;
  for (const k in o) s += o[k];
  return s;
});

idiom("count-words", 30000, (N) => {
  const o = Object.create(null),
    w = [...Array(500).keys()].map((i) => "w" + i);
  for (let i = 0; i < N; i++) o[w[i % 500]] = (o[w[i % 500]] || 0) + 1;
  return o.w7;
});

idiom("int-keys", 50000, (N) => {
  const o = {};
  for (let i = 0; i < N; i++) o[i] = i;
  let s = 0;
  for (let r = 0; r < 5; r++) for (let i = 0; i < N; i++) s += o[i];
  return s;
});

idiom("scattered-int-keys", 10000, (N) => {
  const o = {};
  for (let i = 0; i < N; i++) o[(i * 7919) % 1000003] = i;
  return Object.keys(o).length;
});

idiom("symbol-keys", 20000, (N) => {
  const o = {};
  for (let i = 0; i < N; i++) o[Symbol.for("s" + i)] = i;
  return Object.getOwnPropertySymbols(o).length;
});

idiom("add-and-delete", 20000, (N) => {
  const o = {};
  for (let i = 0; i < N; i++) {
    o["k" + i] = i;
    delete o["k" + (i - 10)];
  }
  return Object.keys(o).length;
});

idiom("delete-field", 20000, (N) => {
  let n = 0;
  for (let i = 0; i < N; i++) {
    const o = { a: 1, b: 2, c: i };
    delete o.b;
    n += o.c;
  }
  return n;
});

idiom("spread-reduce", 300, (N) => {
  let o = {};
  for (let i = 0; i < N; i++) o = { ...o, ["k" + i]: i };
  return Object.keys(o).length;
});

idiom("spread-update", 10000, (N) => {
  const o = { a: 1, b: 2, c: 3, d: 4 };
  return sum(N, (i) => ({ ...o, b: i }).b);
});

idiom("rest-properties", 10000, (N) => {
  let n = 0;
  for (let i = 0; i < N; i++) {
    const { a, ...rest } = { a: i, b: 2, c: 3 };
    n += a + rest.c;
  }
  return n;
});

idiom("assign", 10000, (N) => {
  const o = { a: 1, b: 2, c: 3 };
  return sum(N, (i) => Object.assign({}, o, { d: i }).d);
});

idiom("keys-values-entries", 5000, (N) => {
  const o = { a: 1, b: 2, c: 3, d: 4 };
  return sum(N, () => Object.keys(o).length + Object.values(o).length + Object.entries(o).length);
});

idiom("from-entries", 5000, (N) => {
  const pairs = [
    ["a", 1],
    ["b", 2],
    ["c", 3],
  ];
  return sum(N, () => Object.fromEntries(pairs).b);
});

idiom("for-in-own", 10000, (N) => {
  const o = { a: 1, b: 2, c: 3, d: 4 };
  let n = 0;
  for (let i = 0; i < N; i++) for (const k in o) if (Object.hasOwn(o, k)) n += o[k];
  return n;
});

idiom("has", 40000, (N) => {
  const o = { a: 1 };
  return sum(N, () => Number("a" in o) + Number(Object.prototype.hasOwnProperty.call(o, "b")));
});

idiom("define-property", 10000, (N) =>
  sum(N, (i) => Object.defineProperty({}, "x", { value: i, enumerable: true }).x),
);

idiom("define-getters", 5000, (N) => {
  const o = {};
  for (let i = 0; i < N; i++) Object.defineProperty(o, "k" + i, { get: () => i, enumerable: true });
  return o.k7;
});

idiom("descriptors", 5000, (N) => {
  const o = {
    a: 1,
    get b() {
      return 2;
    },
  };
  return sum(N, () => Object.getOwnPropertyDescriptors(o).a.value);
});

idiom("freeze", 10000, (N) => sum(N, (i) => Object.freeze({ a: i, b: [1] }).a));

idiom("polymorphic", 60000, (N) => {
  const shapes = [{ x: 1 }, { a: 0, x: 2 }, { b: 0, x: 3 }, { c: 0, d: 0, x: 4 }];
  return sum(N, (i) => shapes[i & 3].x);
});

idiom("megamorphic", 60000, (N) => {
  const shapes = [...Array(64).keys()].map((k) => ({ ["p" + k]: 0, x: k }));
  return sum(N, (i) => shapes[i & 63].x);
});

idiom("deep-prototype", 50000, (N) => {
  let o = { x: 1 };
  for (let k = 0; k < 12; k++) o = Object.create(o);
  return sum(N, () => o.x);
});

idiom("scope-objects", 30000, (N) => {
  const g = { a: 1 };
  let s = 0;
  for (let i = 0; i < N; i++) {
    const e = Object.create(g);
    e.x = i;
    const f = Object.create(e);
    f.y = 1;
    s += f.x + f.a;
    e.z = 2;
    s += f.z;
  }
  return s;
});

idiom("set-prototype", 10000, (N) => {
  const base = { x: 1 };
  return sum(N, (i) => Object.setPrototypeOf({ y: i }, base).x);
});

idiom("type-tag", 20000, (N) => {
  const values = [[], {}, null, "s", /a/];
  return sum(N, (i) => Object.prototype.toString.call(values[i % 5]).length);
});

idiom("optional-chain", 60000, (N) => {
  const rows = [{ a: { b: 1 } }, {}, null];
  return sum(N, (i) => rows[i % 3]?.a?.b ?? 2);
});

idiom("group-by", 20000, (N) => {
  return Object.groupBy([...Array(N).keys()], (x) => "g" + (x % 10)).g3.length;
});

idiom("deep-clone", 2000, (N) => {
  const clone = (v) =>
    Array.isArray(v)
      ? v.map(clone)
      : v && typeof v === "object"
        ? Object.fromEntries(Object.entries(v).map(([k, x]) => [k, clone(x)]))
        : v;
  return sum(N, (i) => clone({ a: [1, { b: i }], c: { d: "e" } }).a[1].b);
});

idiom("proxy-get", 20000, (N) => {
  const p = new Proxy({ x: 1 }, { get: (t, k, r) => Reflect.get(t, k, r) });
  return sum(N, () => p.x);
});

idiom("proxy-set", 20000, (N) => {
  const p = new Proxy(
    {},
    {
      set(t, k, v) {
        t[k] = v;
        return true;
      },
    },
  );
  for (let i = 0; i < N; i++) p.x = i;
  return p.x;
});

idiom("proxy-array", 10000, (N) => {
  const p = new Proxy([], { get: Reflect.get, set: Reflect.set });
  for (let i = 0; i < N; i++) p.push(i);
  return p.map((x) => x + 1).length + Object.keys(p).length;
});

idiom("proxy-keys", 2000, (N) => {
  const p = new Proxy({ a: 1, b: 2, c: 3 }, { ownKeys: Reflect.ownKeys });
  return sum(N, () => Object.keys(p).length);
});

idiom("proxy-call", 20000, (N) => {
  const p = new Proxy((x) => x, { apply: (f, self, args) => f.apply(self, args) });
  return sum(N, (i) => p(i));
});

idiom("map-ints", 20000, (N) => {
  const m = new Map();
  for (let i = 0; i < N; i++) m.set(i, i);
  let s = 0;
  for (let i = 0; i < N; i++) s += m.get(i);
  return s;
});

idiom("map-texts", 10000, (N) => {
  const m = new Map();
  for (let i = 0; i < N; i++) m.set(`${i % 100},${i}`, i);
  let s = 0;
  for (const [k, v] of m) s += k.length + v;
  return s;
});

idiom("map-small", 10000, (N) =>
  sum(N, (i) =>
    new Map([
      ["a", 1],
      ["b", i],
    ]).get("b"),
  ),
);

idiom("map-lru", 20000, (N) => {
  const m = new Map();
  for (let i = 0; i < N; i++) {
    const k = (i * 7919) % 300;
    m.delete(k);
    m.set(k, i);
    if (m.size > 100) m.delete(m.keys().next().value);
  }
  return m.size;
});

idiom("map-first-after-deletes", 10000, (N) => {
  const m = new Map();
  for (let i = 0; i < N; i++) m.set(i, i);
  let s = 0;
  for (let i = 1; i < N; i++) {
    m.delete(i);
    const [, b] = m.keys();
    s += b ?? 0;
  }
  return s;
});

idiom("set-unique", 30000, (N) => {
  return [...new Set(Array.from({ length: N }, (_, i) => i % 1000))].length;
});

idiom("set-algebra", 500, (N) => {
  const a = new Set(Array(50).keys()),
    b = new Set([...a].map((x) => x * 2));
  return sum(N, () => a.union(b).size + a.intersection(b).size);
});

idiom("weak-map", 10000, (N) => {
  const m = new WeakMap(),
    keys = Array.from({ length: N }, () => ({}));
  keys.forEach((k, i) => m.set(k, i));
  return keys.reduce((s, k) => s + m.get(k), 0);
});

idiom("json-small", 3000, (N) =>
  sum(N, (i) => JSON.parse(JSON.stringify({ id: i, name: "item", tags: ["a", "b"] })).id),
);

idiom("json-large", 3000, (N) => {
  return JSON.parse(
    JSON.stringify(
      Array.from({ length: N }, (_, i) => ({ id: i, price: i / 8, name: "n\n" + i })),
      null,
      2,
    ),
  ).length;
});

idiom("json-callbacks", 1500, (N) =>
  sum(
    N,
    (i) =>
      JSON.parse(
        JSON.stringify({ a: i, b: [1, 2] }, (_, v) => v),
        (_, v) => v,
      ).a,
  ),
);

idiom("json-quote", 20000, (N) => sum(N, (i) => JSON.stringify("key " + i).length));

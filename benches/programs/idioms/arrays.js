// Filling, searching, reshaping and sorting arrays.
/* global idiom, sum */

idiom("push-and-pop", 60000, (N) => {
  const a = [];
  for (let i = 0; i < N; i++) a.push(i);
  let s = 0;
  while (a.length) s += a.pop();
  return s;
});

idiom("queue", 5000, (N) => {
  const a = [];
  for (let i = 0; i < N; i++) a.push(i);
  let s = 0;
  while (a.length) s += a.shift();
  return s;
});

idiom("unshift", 2000, (N) => {
  const a = [];
  for (let i = 0; i < N; i++) a.unshift(i);
  return a[1];
});

idiom("by-id", 30000, (N) => {
  const a = [];
  for (let i = 0; i < N; i++) a[10000 + i] = { i };
  let s = 0;
  for (let r = 0; r < 10; r++) for (let i = 0; i < N; i++) s += a[10000 + i].i;
  return s;
});

idiom("reverse-fill-queue", 5000, (N) => {
  const a = [];
  for (let i = N; i--;) a[i] = i;
  let s = 0;
  for (let i = 0; i < N / 10; i++) s += a.shift();
  return s;
});

idiom("sealed-write", 20000, (N) => {
  const a = Object.seal(Array(N).fill(0));
  for (let r = 0; r < 10; r++) for (let i = 0; i < N; i++) a[i] += i;
  return a[7];
});

idiom("frozen-read", 20000, (N) => {
  const a = Object.freeze(Array(N).fill(1));
  let s = 0;
  for (let r = 0; r < 5; r++) for (const x of a) s += x;
  return s;
});

idiom("sparse-then-reused", 5000, (N) => {
  const a = [];
  a[1e6] = 1;
  a.length = 0;
  for (let i = 0; i < N; i++) a.push(i);
  let s = 0;
  while (a.length) s += a.shift();
  return s;
});

idiom("preallocate", 100000, (N) => {
  const a = new Array(N);
  for (let i = 0; i < N; i++) a[i] = i / 2;
  return a[N - 1];
});

idiom("grid", 300, (N) => {
  const g = Array.from({ length: N }, () => Array(200).fill(1));
  for (let y = 1; y < N; y++)
    for (let x = 1; x < 200; x++) g[y][x] = (g[y - 1][x] + g[y][x - 1]) % 997;
  return g[N - 1][199];
});

idiom("for-in", 20000, (N) => {
  const a = Array(N).fill(1);
  let s = 0;
  for (const k in a) s += a[k];
  return s;
});

idiom("entries-loop", 30000, (N) => {
  let s = 0;
  for (const [i, x] of Array(N).fill(1).entries()) s += i + x;
  return s;
});

idiom("map-filter-reduce", 30000, (N) => {
  return Array.from({ length: N }, (_, i) => i)
    .map((x) => x * 2)
    .filter((x) => x % 3)
    .reduce((a, b) => a + b);
});

idiom("small-callbacks", 10000, (N) => {
  const a = [1, 2, 3];
  return sum(N, (i) => a.map((x) => x + i).some((x) => x > 5) + a.findIndex((x) => x > 1));
});

idiom("find-last", 1000, (N) => {
  const a = [...Array(50).keys()];
  return sum(N, () => a.findLast((x) => x < 5));
});

idiom("index-of", 3000, (N) => {
  const a = [...Array(200).keys()];
  return sum(N, (i) => a.indexOf(i % 200));
});

idiom("includes-text", 20000, (N) => {
  const a = ["get", "put", "post", "head"];
  return sum(N, (i) => Number(a.includes(i & 1 ? "post" : "other")));
});

idiom("slice-copy", 10000, (N) => {
  const a = [...Array(30).keys()];
  return sum(N, () => a.slice(1).length);
});

idiom("spread-copy", 10000, (N) => {
  const a = [...Array(30).keys()];
  return sum(N, (i) => [...a, i].length);
});

idiom("concat", 10000, (N) => {
  const a = [1, 2, 3, 4];
  return sum(N, (i) => a.concat(a, i).length);
});

idiom("concat-reduce", 500, (N) => {
  let a = [];
  for (let i = 0; i < N; i++) a = a.concat([i]);
  return a.length;
});

idiom("splice-middle", 5000, (N) => {
  const a = [...Array(200).keys()];
  return sum(N, (i) => a.splice(100, 1, i, i).length + a.splice(50, 1).length);
});

idiom("push-spread", 3000, (N) => {
  const a = [],
    b = [...Array(20).keys()];
  for (let i = 0; i < N; i++) a.push(...b);
  return a.length;
});

idiom("flat", 5000, (N) => {
  return Array.from({ length: N }, (_, i) => [i, [i, [i]]]).flat(2).length;
});

idiom("flat-map", 10000, (N) => {
  return Array.from({ length: N }, (_, i) => i).flatMap((x) => [x, x]).length;
});

idiom("sort-numbers", 5000, (N) => {
  return Array.from({ length: N }, (_, i) => (i * 7919) % 10007).sort((a, b) => a - b)[9];
});

idiom("sort-texts", 5000, (N) => {
  return Array.from({ length: N }, (_, i) => "k" + ((i * 7919) % 10007)).sort()[9];
});

idiom("sort-small", 5000, (N) => sum(N, (i) => [3, i % 7, 1, 5].sort((a, b) => b - a)[1]));

idiom("copying-methods", 5000, (N) => {
  const a = [3, 1, 2, 5, 4];
  return sum(N, (i) => a.toSorted()[0] + a.toReversed()[0] + a.with(0, i)[0]);
});

idiom("swap", 50000, (N) => {
  const a = [...Array(100).keys()];
  for (let i = 0; i < N; i++) {
    const j = i % 100,
      k = (i * 7) % 100;
    [a[j], a[k]] = [a[k], a[j]];
  }
  return a[3];
});

idiom("truncate", 20000, (N) => {
  const a = [];
  for (let i = 0; i < N; i++) {
    a.push(i, i, i);
    a.length = i % 2;
  }
  return a.length;
});

idiom("delete-elements", 20000, (N) => {
  const a = Array(N).fill(1);
  for (let i = 0; i < N; i += 2) delete a[i];
  return a.filter(Boolean).length;
});

idiom("from-array-like", 5000, (N) => {
  const like = { length: 4, 0: 1, 1: 2, 2: 3, 3: 4 };
  return sum(N, () => Array.from(like).length + Array.prototype.slice.call(like).length);
});

idiom("max-spread", 1000, (N) => {
  const a = [...Array(100).keys()];
  return sum(N, () => Math.max(...a));
});

idiom("subclass", 20000, (N) => {
  class Stack extends Array {}
  const a = new Stack();
  for (let i = 0; i < N; i++) a.push(i);
  return a.map((x) => x + 1).length;
});

idiom("typed-sum", 100000, (N) => {
  const a = new Float64Array(N).fill(0.5);
  let s = 0;
  for (let i = 0; i < N; i++) s += a[i];
  return s;
});

idiom("typed-small", 10000, (N) => sum(N, () => new Uint8Array(16).length));

idiom("typed-subarray", 10000, (N) => {
  const a = new Uint8Array(256),
    b = new Uint8Array(64);
  return sum(N, (i) => (b.set(a.subarray(i % 100, (i % 100) + 32)), b.length));
});

idiom("typed-sort", 10000, (N) => {
  return Int32Array.from({ length: N }, (_, i) => (i * 7919) % 10007).sort()[9];
});

idiom("data-view", 30000, (N) => {
  const v = new DataView(new ArrayBuffer(64));
  return sum(N, (i) => (v.setUint32(i % 60, i, true), v.getUint16(i % 60)));
});

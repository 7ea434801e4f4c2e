// Iterators, generators and promises.
/* global idiom, sum */

idiom("generator", 30000, (N) => {
  function* count() {
    for (let i = 0; i < N; i++) yield i;
  }
  let s = 0;
  for (const x of count()) s += x;
  return s;
});

idiom("short-generators", 10000, (N) => {
  function* two(x) {
    yield x;
    yield 1;
  }
  return sum(N, (i) => [...two(i)].length);
});

idiom("delegate", 5, (N) => {
  function* walk(d) {
    if (d) {
      yield* walk(d - 1);
      yield d;
      yield* walk(d - 1);
    }
  }
  return sum(N, () => [...walk(10)].length);
});

idiom("own-iterator", 30000, (N) => {
  let i = 0,
    s = 0;
  for (const x of { [Symbol.iterator]: () => ({ next: () => ({ done: i >= N, value: i++ }) }) })
    s += x;
  return s;
});

idiom("break-early", 20000, (N) => {
  const a = [1, 2, 3];
  let n = 0;
  for (let i = 0; i < N; i++)
    for (const x of a)
      if (x > 1) {
        n++;
        break;
      }
  return n;
});

idiom("helper-chain", 20000, (N) => {
  return Array(N)
    .keys()
    .map((x) => x * 2)
    .filter((x) => x % 3)
    .reduce((a, b) => a + b);
});

idiom("helper-take", 20000, (N) => {
  function* all() {
    for (let i = 0; ; i++) yield i;
  }
  return all().drop(5).take(N).toArray().length;
});

idiom("helper-flat-map", 10000, (N) => {
  return Array(N)
    .keys()
    .flatMap((x) => [x, x])
    .toArray().length;
});

idiom("helper-short", 5000, (N) => {
  const s = new Set([1, 2, 3]);
  return sum(
    N,
    (i) =>
      s
        .values()
        .map((x) => x + i)
        .toArray().length,
  );
});

idiom("helper-for-of", 20000, (N) => {
  let s = 0;
  for (const x of Array(N)
    .keys()
    .map((y) => y + 1))
    s += x;
  return s;
});

idiom("helper-for-each", 30000, (N) => {
  let s = 0;
  Array(N)
    .keys()
    .forEach((x) => (s += x));
  return (
    s +
    Number(
      Array(N)
        .keys()
        .every((x) => x >= 0),
    )
  );
});

idiom("await-value", 20000, async (N) => {
  let s = 0;
  for (let i = 0; i < N; i++) s += await i;
  return s;
});

idiom("await-call", 10000, async (N) => {
  const f = async (x) => x;
  let s = 0;
  for (let i = 0; i < N; i++) s += await f(i);
  return s;
});

idiom("await-rejection", 3000, async (N) => {
  let n = 0;
  for (let i = 0; i < N; i++)
    try {
      await Promise.reject(i);
    } catch {
      n++;
    }
  return n;
});

idiom("then-chain", 10000, (N) => {
  let p = Promise.resolve(0);
  for (let i = 0; i < N; i++) p = p.then((x) => x + 1);
  return p;
});

idiom("new-promise", 5000, async (N) => {
  let s = 0;
  for (let i = 0; i < N; i++) s += await new Promise((resolve) => resolve(i)).finally(() => {});
  return s;
});

idiom("promise-all", 5000, async (N) => {
  return (await Promise.all(Array.from({ length: N }, async (_, i) => i))).length;
});

idiom("promise-race", 3000, async (N) => {
  let s = 0;
  for (let i = 0; i < N; i++) s += await Promise.race([i, Promise.resolve(1)]);
  return s;
});

idiom("thenable", 5000, async (N) => {
  let s = 0;
  for (let i = 0; i < N; i++) s += await { then: (resolve) => resolve(i) };
  return s;
});

idiom("async-generator", 5000, async (N) => {
  async function* count() {
    for (let i = 0; i < N; i++) yield i;
  }
  let s = 0;
  for await (const x of count()) s += x;
  return s;
});

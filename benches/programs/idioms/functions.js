// Calls, classes, errors, and code that is compiled as the program runs.
/* global idiom, sum */

idiom("closure", 40000, (N) => {
  const adder = (a) => (b) => a + b;
  return sum(N, (i) => adder(i)(1));
});

idiom("recursion", 10, (N) => {
  const fib = (k) => (k < 2 ? k : fib(k - 1) + fib(k - 2));
  return sum(N, () => fib(18));
});

idiom("arguments", 20000, (N) => {
  function count() {
    return arguments.length + arguments[0];
  }
  return sum(N, (i) => count(i, 2));
});

idiom("arguments-slice", 10000, (N) => {
  function rest() {
    return Array.prototype.slice.call(arguments, 1);
  }
  return sum(N, (i) => rest(i, 2, 3).length);
});

idiom("rest-and-spread", 20000, (N) => {
  const f = (a, b) => a + b,
    g = (...args) => f(...args);
  return sum(N, (i) => g(i, 1));
});

idiom("apply-and-call", 20000, (N) => {
  function f(a) {
    return this.x + a;
  }
  const o = { x: 1 };
  return sum(N, (i) => f.call(o, i) + f.apply(o, [i]));
});

idiom("bind", 15000, (N) => {
  function f(a, b) {
    return a + b;
  }
  return sum(N, (i) => f.bind(null, i)(1));
});

idiom("options-object", 30000, (N) => {
  const f = ({ a = 1, b = 2 } = {}) => a + b;
  return sum(N, (i) => f({ b: i }));
});

idiom("return-pair", 30000, (N) => {
  const pair = (x) => [x, 1];
  let n = 0;
  for (let i = 0; i < N; i++) {
    const [a, b] = pair(i);
    n += a + b;
  }
  return n;
});

idiom("memoise", 10000, (N) => {
  const seen = {},
    f = (...args) => (seen[args.join()] ??= args[0]);
  return sum(N, (i) => f(i % 50, 1));
});

idiom("function-properties", 20000, (N) => sum(N, (i) => Object.assign(() => i, { id: 1 }).id));

idiom("function-name", 20000, (N) =>
  sum(
    N,
    () =>
      function named(a) {
        return a;
      }.name.length,
  ),
);

idiom("construct", 30000, (N) => {
  class P {
    constructor(x) {
      this.x = x;
      this.y = 0;
    }
  }
  return sum(N, (i) => new P(i).x);
});

idiom("derive", 15000, (N) => {
  class A {
    a = 1;
    m() {
      return this.a;
    }
  }
  class B extends A {
    b = 2;
    m() {
      return super.m() + this.b;
    }
  }
  return sum(N, () => new B().m());
});

idiom("private-fields", 20000, (N) => {
  class C {
    #x = 1;
    #m() {
      return this.#x;
    }
    get x() {
      return this.#m();
    }
  }
  return sum(N, () => new C().x);
});

idiom("make-classes", 3000, (N) => {
  const mixin = (Base) =>
    class extends Base {
      m() {
        return 1;
      }
    };
  return sum(N, () => new (mixin(Object))().m());
});

idiom("instance-of", 50000, (N) => {
  class A {}
  class B extends A {}
  const b = new B();
  return sum(N, () => Number(b instanceof A) + Number(b instanceof Error));
});

idiom("to-primitive", 20000, (N) => {
  const o = { valueOf: () => 2, toString: () => "two" };
  return sum(N, () => o * 2 + `${o}`.length);
});

idiom("emitter", 10000, (N) => {
  const listeners = { tick: [(x) => x, (x) => x + 1] },
    emit = (name, ...args) => listeners[name].slice().reduce((s, f) => s + f(...args), 0);
  return sum(N, (i) => emit("tick", i));
});

idiom("throw-error", 5000, (N) => {
  let n = 0;
  for (let i = 0; i < N; i++)
    try {
      throw new Error("no " + i);
    } catch (e) {
      n += e.message.length;
    }
  return n;
});

idiom("throw-subclass", 5000, (N) => {
  class Fault extends Error {
    constructor(m) {
      super(m);
      this.name = "Fault";
    }
  }
  let n = 0;
  for (let i = 0; i < N; i++)
    try {
      throw new Fault("no");
    } catch (e) {
      n += e.name.length;
    }
  return n;
});

idiom("catch-type-error", 5000, (N) => {
  let n = 0;
  const none = null;
  for (let i = 0; i < N; i++)
    try {
      n += none.x;
    } catch {
      n++;
    }
  return n;
});

idiom("catch-bad-json", 3000, (N) => {
  let n = 0;
  for (let i = 0; i < N; i++)
    try {
      JSON.parse("{oops");
    } catch {
      n++;
    }
  return n;
});

idiom("finally", 60000, (N) => {
  let n = 0;
  for (let i = 0; i < N; i++)
    try {
      if (i & 1) continue;
      n++;
    } finally {
      n++;
    }
  return n;
});

idiom("error-stack", 3000, (N) => sum(N, () => Number(new Error("x").stack.length > 0)));

idiom("error-stack-long-line", 2000, (N) => {
  const f = (0, eval)(
    "/*" + "x".repeat(N * 20) + 'é€*/(function () { return new Error("x").stack; })',
  );
  return sum(N, () => Number(f().length > 0));
});

idiom("eval-loop", 3000, (N) => {
  const f = (x) => x && eval("x + 1");
  return sum(N, (i) => f(i) + new Function("a", "return a * 2")(i));
});

idiom("eval-each", 1000, (N) => sum(N, (i) => (0, eval)(`${i} * 2 + 1`)));

idiom("function-each", 500, (N) =>
  sum(N, (i) =>
    new Function(
      "o",
      `if (typeof o.k${i} !== "number") return 0; for (const x of o.list) if (x > ${i}) return x; return 1;`,
    )({}),
  ),
);

idiom("load-bundle", 300, (N) => {
  const one = (i) =>
    `function m${i}(module) { const table = { id: ${i}, name: "m${i}" }; class A { run(x) { for (let k = 0; k < x; k++) if (k % 2) table.id += k; return table; } } module.exports = (a, b) => new A().run(a + b); }`;
  return (0, eval)(`[${Array.from({ length: N }, (_, i) => one(i))}]`).length;
});

idiom("load-data", 3000, (N) => {
  return (0, eval)(
    `[${Array.from({ length: N }, (_, i) => `{ id: ${i}, name: "n${i}", at: [${i}, 1.5] }`)}]`,
  ).length;
});

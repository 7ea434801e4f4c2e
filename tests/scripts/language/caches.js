// What a warm inline cache relies on may change at any time.
const t = (n, f) => {
  try {
    console.log(n, JSON.stringify(f()));
  } catch (e) {
    console.log(n, e.name);
  }
};
t(1, () => {
  const o = {};
  function g(o) {
    return o.x;
  }
  for (let i = 0; i < 500; i++) g(o);
  Object.prototype.x = 5;
  const r = g(o);
  delete Object.prototype.x;
  return [r, g(o)];
});
t(2, () => {
  function s(o) {
    o.y = 1;
    return o;
  }
  for (let i = 0; i < 500; i++) s({});
  let hit = 0;
  Object.defineProperty(Object.prototype, "y", {
    set() {
      hit++;
    },
    configurable: true,
  });
  const r = s({});
  delete Object.prototype.y;
  return [r, hit];
});
t(3, () => {
  class A {}
  const a = new A();
  function i() {
    return a instanceof A;
  }
  for (let k = 0; k < 300; k++) i();
  Object.defineProperty(A, Symbol.hasInstance, { value: () => false });
  return i();
});
t(4, () => {
  const a = [1, , 3];
  Array.prototype[1] = 7;
  const r = [[...a], a[1], a.map((x) => x), a.concat([]).hasOwnProperty(1)];
  Array.prototype.length = 0;
  return r;
});
t(5, () => {
  const p = { a: 1 },
    o = Object.create(p),
    r = [];
  o.b = 1;
  for (const k in o) {
    r.push(k);
    delete p.a;
  }
  return r;
});
t(6, () => {
  function F() {}
  const r = [];
  for (let i = 0; i < 3; i++) {
    F.prototype = { i };
    r.push(new F().i);
  }
  F.prototype = 3;
  r.push(Object.getPrototypeOf(new F()) === Object.prototype);
  return r;
});
t(7, () => {
  let s = "";
  const k = [];
  for (let i = 0; i < 3000; i++) {
    s += "ab";
    if (i % 700 == 0) k.push(s + "X", s + "\u1234");
  }
  return k.map((x) => x.slice(-3) + x.length);
});
t(8, () => {
  const o = { a: 1, b: 2 };
  function g() {
    return o.b;
  }
  for (let i = 0; i < 300; i++) g();
  for (let i = 0; i < 200; i++) o["k" + i] = i;
  g();
  for (let i = 0; i < 200; i++) delete o["k" + i];
  delete o.a;
  return g();
});
t(9, () => {
  function w(o) {
    o.v = 2;
  }
  const o = { v: 1 };
  for (let i = 0; i < 300; i++) w(o);
  o.v = 1;
  Object.freeze(o);
  w(o);
  return o;
});
t(10, () => {
  globalThis.gg = 1;
  const f = () => gg;
  for (let i = 0; i < 9; i++) f();
  Object.defineProperty(globalThis, "gg", { get: () => 9 });
  const a = f();
  delete globalThis.gg;
  return [a, typeof gg];
});
t(12, () => {
  function f(a, b) {
    arguments[0] = 9;
    b = 4;
    return [a, [...arguments], Math.max.apply(null, arguments)];
  }
  return f(1, 2, 3);
});
t(13, () =>
  [
    2 ** 53 % 3,
    -5 % 5,
    1 / (-5 % 5),
    1 / (0 * -1),
    -2147483648 / -1,
    1 << 32,
    -1 >>> 0,
    (2 ** 32 + 5) | 0,
    1e21 | 0,
    5n / -2n,
    -5n >> 1n,
    (1n << 126n) * 4n,
  ].map(String),
);
t(14, () => {
  const p = {};
  const c = Object.create(p);
  function s(o) {
    o.z = 1;
  }
  for (let i = 0; i < 300; i++) s(Object.create(p));
  Object.defineProperty(p, "z", { value: 3 });
  s(c);
  return c.z;
});
t(15, () => {
  const f = function () {},
    g = function () {};
  function n(x) {
    return x.name;
  }
  n(f);
  n(f);
  delete g.name;
  return [n(f), n(g), { ...{ __proto__: null, a: 1 } }, { ...[1] }, { a: 1, ...{ a: 2, b: 3 } }];
});
t(16, () => {
  const a = new Uint8Array(4),
    b = new Float32Array(4),
    c = [1, 2];
  const r = [];
  for (const x of [a, b, c, a, "st", b]) {
    try {
      x[1] = 300.5;
    } catch {}
    r.push(x[1], x.length, x[9]);
  }
  return r;
});
t(17, () => {
  function* g() {
    try {
      yield* h();
    } finally {
      r.push("f");
    }
  }
  function* h() {
    try {
      r.push(yield 1);
      yield 2;
    } finally {
      r.push("h");
    }
  }
  const r = [];
  const x = g();
  x.next();
  x.next(5);
  r.push(x.return(3));
  for (const v of g()) break;
  return r;
});
t(18, () => {
  const o = {
    get a() {
      return 1;
    },
  };
  function g() {
    return o.a;
  }
  g();
  g();
  Object.defineProperty(o, "a", {
    get() {
      return 2;
    },
  });
  return g();
});
t(20, () => {
  const r = [];
  function F() {}
  F.prototype.m = () => 1;
  const o = new F();
  function c() {
    return o.m();
  }
  r.push(c(), c());
  F.prototype.m = () => 2;
  r.push(c());
  Object.setPrototypeOf(F.prototype, { m: () => 3 });
  delete F.prototype.m;
  r.push(c());
  return r;
});
// expect: 1 [5,null]
// expect: 2 [{},1]
// expect: 3 false
// expect: 4 [[1,7,3],7,[1,7,3],true]
// expect: 5 ["b"]
// expect: 6 [0,1,2,true]
// expect: 7 ["abX3","abሴ3","abX1403","abሴ1403","abX2803","abሴ2803","abX4203","abሴ4203","abX5603","abሴ5603"]
// expect: 8 2
// expect: 9 {"v":1}
// expect: 10 [9,"undefined"]
// expect: 12 [9,[9,4,3],9]
// expect: 13 ["2","0","-Infinity","-Infinity","2147483648","1","4294967295","5","-559939584","-2","-3","340282366920938463463374607431768211456"]
// expect: 14 3
// expect: 15 ["f","",{"a":1},{"0":1},{"a":2,"b":3}]
// expect: 16 [44,4,null,300.5,4,null,300.5,2,null,44,4,null,"t",2,null,300.5,4,null]
// expect: 17 [5,"h","f",{"value":3,"done":true},"h","f"]
// expect: 18 2
// expect: 20 [1,1,2,3]

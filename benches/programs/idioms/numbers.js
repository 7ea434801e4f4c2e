// Arithmetic, BigInts, dates, and their texts.
/* global idiom, sum */

idiom("to-string", 30000, (N) => sum(N, (i) => (i * 31).toString().length));

idiom("double-to-string", 10000, (N) => sum(N, (i) => String(i / 7).length));

idiom("to-hex", 30000, (N) => sum(N, (i) => ((i * 2654435761) >>> 0).toString(16).length));

idiom("fraction-to-base-36", 5000, (N) => sum(N, (i) => ((i + 0.5) / 65536).toString(32).length));

idiom("to-fixed", 10000, (N) => sum(N, (i) => (i / 7).toFixed(2).length));

idiom("to-precision", 10000, (N) => sum(N, (i) => (i / 7).toPrecision(5).length));

idiom("to-exponential", 10000, (N) => sum(N, (i) => (i / 7).toExponential(3).length));

idiom("parse-int", 30000, (N) => sum(N, () => parseInt("12345px", 10) + parseInt("ff", 16)));

idiom("parse-float", 30000, (N) => sum(N, () => parseFloat("123.5e1 m")));

idiom("unary-plus", 30000, (N) => {
  const texts = ["12", "3.5", " 7 "];
  return sum(N, (i) => +texts[i % 3]);
});

idiom("round", 50000, (N) => sum(N, (i) => Math.round((i / 7) * 100) / 100));

idiom("min-and-max", 50000, (N) => sum(N, (i) => Math.min(Math.max(i, 10), 1000)));

idiom("trigonometry", 20000, (N) =>
  sum(N, (i) => Math.round(Math.sin(i) * 100 + Math.atan2(i, 3) + Math.hypot(i, 2))),
);

idiom("power", 30000, (N) =>
  sum(N, (i) => Math.round((i % 50) ** 2.5 + Math.sqrt(i) + Math.log(i + 1))),
);

idiom("modulo-doubles", 50000, (N) => sum(N, (i) => (i * 1103515245 + 12345) % 2147483648));

idiom("integer-hash", 50000, (N) => sum(N, (i) => Math.imul(i ^ (i >>> 15), 0x2c1b3c6d) >>> 28));

idiom("is-integer", 50000, (N) =>
  sum(N, (i) => Number(Number.isInteger(i / 3) || Number.isNaN(i))),
);

idiom("bigint-count", 30000, (N) => {
  let s = 0n;
  for (let i = 0n; i < N; i++) s += i * i;
  return s;
});

idiom("bigint-hash-64", 10000, (N) => {
  let h = 14695981039346656037n;
  for (let i = 0; i < N; i++) h = BigInt.asUintN(64, (h ^ BigInt(i & 255)) * 1099511628211n);
  return h;
});

idiom("bigint-xorshift", 10000, (N) => {
  let x = 88172645463325252n;
  const mask = (1n << 64n) - 1n;
  for (let i = 0; i < N; i++) {
    x ^= (x << 13n) & mask;
    x ^= x >> 7n;
    x ^= (x << 17n) & mask;
  }
  return x;
});

idiom("bigint-field-256", 5000, (N) => {
  const p = 2n ** 255n - 19n;
  let x = 9n;
  for (let i = 0; i < N; i++) x = (x * x + 486662n) % p;
  return x;
});

idiom("bigint-field-2048", 300, (N) => {
  const p = 2n ** 2048n - 1557n;
  let x = 3n ** 1000n;
  for (let i = 0; i < N; i++) x = (x * x) % p;
  return x % 1000n;
});

idiom("bigint-gcd", 50, (N) => {
  let n = 0;
  for (let i = 0; i < N; i++)
    for (let a = 3n ** 160n + BigInt(i), b = 5n ** 100n; b; n++) [a, b] = [b, a % b];
  return n;
});

idiom("bigint-factorial", 1000, (N) => {
  let x = 1n;
  for (let i = 1; i <= N; i++) x *= BigInt(i);
  return x % 1000003n;
});

idiom("bigint-fibonacci", 3000, (N) => {
  let a = 0n,
    b = 1n;
  for (let i = 0; i < N; i++) [a, b] = [b, a + b];
  return a % 1000003n;
});

idiom("bigint-digits", 200, (N) => {
  let n = 0;
  for (let i = 0; i < N; i++) for (let x = 7n ** 60n; x > 0n; x /= 10n) n += Number(x % 10n);
  return n;
});

idiom("bigint-to-string", 3000, (N) => {
  const x = 7n ** 90n;
  return sum(N, (i) => (x + BigInt(i)).toString().length);
});

idiom("bigint-parse", 3000, (N) =>
  sum(N, (i) => Number(BigInt("123456789012345678901234567890" + i) & 255n)),
);

idiom("date-parse", 10000, (N) => sum(N, () => Date.parse("2031-04-05T06:07:08.009Z") % 1000));

idiom("date-parse-legacy", 10000, (N) =>
  sum(N, () => Date.parse("Sat, 05 Apr 2031 06:07:08 GMT") % 7),
);

idiom("date-to-iso", 5000, (N) => sum(N, (i) => new Date(i * 1e8).toISOString().length));

idiom("date-to-utc", 5000, (N) => sum(N, (i) => new Date(i * 1e8).toUTCString().length));

idiom("date-fields", 5000, (N) => {
  let n = 0;
  for (let i = 0; i < N; i++) {
    const d = new Date(i * 1e8);
    n += d.getFullYear() + d.getMonth() + d.getDate() + d.getHours();
  }
  return n;
});

idiom("date-add-days", 5000, (N) => {
  const d = new Date(2020, 0, 1);
  for (let i = 0; i < N; i++) d.setDate(d.getDate() + 1);
  return d.getFullYear();
});

idiom("date-compare", 20000, (N) => {
  const a = new Date(1e12),
    b = new Date(2e12);
  return sum(N, () => Number(a < b) + ((b - a) % 7));
});

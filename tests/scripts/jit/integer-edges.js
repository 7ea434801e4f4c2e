// Each operator is compiled for small integers, and then meets the edge of their range.
const cases = [
  [(a, b) => a + b, 2147483647, 1],
  [(a, b) => a - b, -2147483648, 1],
  [(a, b) => a * b, 0, -5],
  [(a, b) => a * b, 65536, 65536],
  [(a, b) => a / b, 0, -1],
  [(a, b) => a % b, -4, 2],
  [(a, b) => a % b, 4, 0],
  [(a, b) => a >>> b, -1, 0],
  [(a, b) => (a + b) | 0, 2147483647, 1],
  [(a, b) => (a * 1000 + b) | 0, 2147483647, 7],
  [(a, b) => (a & 0xffff) * (b & 0xffff), 0xffff, 0xffff],
  [(a) => -a, 0],
  [(a) => Math.abs(a), -2147483648],
  [(a, b) => Math.round(a / b), -1, 4],
  [(a, b) => Math.floor(a / b) | 0, 1, 0],
];
const answers = cases.map(([operate, a, b]) => {
  for (let i = 1; i < 10; i++) operate(4 * i, 2);
  return [operate(a, b), operate(a, b), operate(a, b), operate(a, b)].reduce((x, y) => (Object.is(x, y) ? x : "?"));
});
console.log(answers.map((it) => (Object.is(it, -0) ? "-0" : it)).join(" "));
// expect: 2147483648 -2147483649 -0 4294967296 -0 -0 NaN 4294967295 -2147483648 -993 4294836225 -0 2147483648 -0 0

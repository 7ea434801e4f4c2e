// An operand keeps the value that it had when it was evaluated.
function order() {
  let x = 1, o = { n: 1 }, first = o;
  const set = [(value) => (x = value)][0];
  const list = (...items) => items.join();
  const results = [x + set(5), list(x, set(6), x), (x += set(1))];
  o.n = (o = { n: 2 }).n + 1;
  let y = 1;
  y = y++ + (y = 5) + y;
  let z = 2;
  try { z = [z, null.missing]; } catch { results.push(z); }
  return [...results, first.n, y].join(" ");
}
console.log(order());
// expect: 6 5,6,6 7 2 3 11

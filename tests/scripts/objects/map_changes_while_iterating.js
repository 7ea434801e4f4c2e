// Enough removals close the gaps in the table, and an iterator must find its place again.
const map = new Map();
for (let key = 0; key < 100; key++) map.set(key, key * 2);
const seen = [];
for (const [key, value] of map) {
  seen.push(value);
  if (key === 1) for (let other = 0; other < 98; other++) map.delete(other);
  if (key === 99) { map.clear(); map.set(-0 + 0.5, "last"); }
}
print(seen.join(), map.size);
// expect: 0,2,196,198,last 1

const half = "a".repeat(40);
const set = new Set([NaN, NaN, 0, -0, 1n, 1n, half + half, "a".repeat(80), 2, 4 / 2]);
print(set.size);
// expect: 5

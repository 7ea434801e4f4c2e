// Tables that grow with the size, and a small cache that evicts its oldest key.
const SIZE = 200000;

const counts = new Map();
const visited = new Set();
const cache = new Map();
const nodes = Array.from({ length: 1000 }, (_, id) => ({ id }));

for (let i = 0; i < SIZE; i++) {
  const word = "w" + ((i * 7919) % (SIZE / 5));
  counts.set(word, (counts.get(word) ?? 0) + 1);
  visited.add((i * 31) % (SIZE / 2));

  const node = nodes[(i * i) % 997];
  if (!cache.delete(node) && cache.size === 100) cache.delete(cache.keys().next().value);
  cache.set(node, i);
}

let checksum = 0;
for (const [word, count] of counts) checksum += word.length * count;
visited.forEach((n) => (checksum += visited.has(n + 7) ? 1 : 0));
for (const node of cache.keys()) checksum += node.id;
console.log(checksum);

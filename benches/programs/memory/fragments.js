// Fills the heap with one size after another, and keeps about one object of each page.
const FILL = 12e6;

const fields = (count) => Array.from({ length: count }, (_, index) => `field${index}: id`);
const object = (count) => [Function("id", `return { ${fields(count)} }`), 48 + 8 * count];
const string = (length) => [(id) => `${id}`.padEnd(length, "x").toUpperCase(), 32 + length];
const array = (length) => [() => Array(length).fill(0), Math.min(8 * length, 256)];
const makers = [
  ...[1, 2, 3, 5, 7, 9, 11, 15, 19, 23].map(object),
  ...[8, 16, 32, 48, 80, 128].map(string),
  ...[20, 50, 120, 300, 800, 2000, 5000].map(array),
];

const kept = [];
for (const [make, bytes] of [...makers, ...makers]) {
  const batch = [];
  while (memoryUsage().bytes < FILL) for (let id = 0; id < 20; id++) batch.push(make(id));
  for (let index = 0; index < batch.length; index += Math.floor(4000 / bytes)) kept.push(batch[index]);
  batch.length = 0;
  gc();
}
console.log(kept.length);

// Pipelines of generators, and a tree walked with yield*.
const SIZE = 550;

function* count(end) {
  for (let n = 0; n < end; n++) yield n;
}

function* where(source, keep) {
  for (const item of source) if (keep(item)) yield item;
}

function* walk(node) {
  if (node === null) return;
  yield* walk(node.left);
  yield node.depth;
  yield* walk(node.right);
}

const grow = (depth) => (depth ? { left: grow(depth - 1), depth, right: grow(depth - 1) } : null);
const tree = grow(8);
let checksum = 0;
for (let round = 0; round < SIZE; round++) {
  for (const n of where(count(2000), (n) => n % 3 === round % 3)) checksum += n;
  for (const depth of walk(tree)) checksum += depth;
}
console.log(checksum);

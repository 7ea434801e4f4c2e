// Writing and reading a document of nested records.
// Held aside: time it only to confirm a gain.
const SIZE = 160;

const orders = Array.from({ length: 300 }, (_, id) => ({
  id,
  customer: { name: `Customer "${id}"`, member: id % 2 === 0, referrer: null },
  lines: Array.from({ length: id % 5 }, (_, line) => ({ sku: "sku-" + line, price: id + line / 4 })),
}));

let checksum = 0;
for (let round = 0; round < SIZE; round++) {
  const text = JSON.stringify(orders, null, round % 4 === 0 ? 2 : 0);
  checksum += text.length + JSON.parse(text)[round % 300].lines.length;
}
console.log(checksum);

// Queries that reshape a document.
const jsonata = require("jsonata");
const { times, order, record, printDigest } = require("../support/job.cjs");

const queries = [
  '$sum(orders[status = "paid"].items.(count * cents))',
  "orders{ status: $count(items) }",
  'orders[items[cents > 8000]]^(>id).{ "who": $uppercase(customer.name), "day": $substringBefore(placed, "T") }',
].map((text) => jsonata(text));
async function main() {
  for (let round = 0; round < 6; round++) {
    const document = { orders: times(200, order) };
    for (const query of queries) record(await query.evaluate(document));
  }
  printDigest();
}
main();

// Writing a table as CSV, and reading it with types.
const Papa = require("papaparse");
const { times, words, order, record, printDigest } = require("../support/job.cjs");

for (let file = 0; file < 5; file++) {
  const rows = times(1500, order).map(({ id, customer, status, items }) => ({ id, ...customer, status, note: `"${words(2)}",\n${items.length}` }));
  const csv = Papa.unparse(rows);
  record(csv);
  record(Papa.parse(csv, { header: true, dynamicTyping: true }).data);
}
printDigest();

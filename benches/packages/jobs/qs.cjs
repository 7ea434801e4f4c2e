// Nested query strings, there and back.
const qs = require("qs");
const { below, pick, times, order, record, printDigest } = require("../support/job.cjs");

for (const sample of times(600, order)) {
  const query = qs.stringify(sample, { arrayFormat: pick(["indices", "brackets"]), allowDots: below(2) === 0 });
  record([query, qs.parse(query, { allowDots: true })]);
}
printDigest();

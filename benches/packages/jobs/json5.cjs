// Settings files, written and read.
const JSON5 = require("json5");
const { times, words, order, record, printDigest } = require("../support/job.cjs");

for (let file = 0; file < 15; file++) {
  const text = `// ${words(5)}\n{ mask: 0xff, ratio: .5, orders: ${JSON5.stringify(times(40, order), null, 2)}, }`;
  record(text);
  record(JSON5.parse(text));
}
printDigest();

// Reading and writing the durations in settings.
const ms = require("ms");
const { below, pick, record, printDigest } = require("../support/job.cjs");

for (let setting = 0; setting < 40000; setting++) {
  const duration = ms(`${below(400) / 4}${pick(["ms", "s", " minutes", "h", " days", "w"])}`);
  record(ms(duration, { long: setting % 2 === 0 }));
}
printDigest();

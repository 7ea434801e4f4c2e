// Parsing command lines.
const minimist = require("minimist");
const { below, pick, times, words, record, printDigest } = require("../support/job.cjs");

const argument = () => pick([`--name=${words(1)}`, `-xvf`, `--no-colour`, `--db.port=${below(9999)}`, `-n${below(9)}`, words(1), "--force"]);
for (let line = 0; line < 5000; line++) {
  record(minimist(times(8, argument), { boolean: ["force"], alias: { v: "verbose" }, default: { colour: true } }));
}
printDigest();

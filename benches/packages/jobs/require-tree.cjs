// Only loading: some 1,100 CommonJS files of five packages.
const { record, printDigest } = require("../support/job.cjs");

const loaded = [require("date-fns"), require("rxjs"), require("graphql"), require("ramda"), require("semver")];
for (const exports of loaded) record(Object.keys(exports).sort());
printDigest();

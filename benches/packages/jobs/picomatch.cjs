// Matching the files of a project against globs.
const picomatch = require("picomatch");
const { below, pick, times, words, record, printDigest } = require("../support/job.cjs");

const paths = times(500, () => `${words(1 + below(4)).replaceAll(" ", "/")}.${pick(["js", "ts", "test.js", "md"])}`);
for (let round = 0; round < 150; round++) {
  const glob = pick([`**/${words(1)}/*.{js,ts}`, `${words(1)}/**/!(*.test).js`, `*/[a-m]*.@(md|ts)`, `!${words(1)}/**`]);
  const matches = picomatch(glob);
  record(paths.filter((path) => matches(path)).length);
}
printDigest();

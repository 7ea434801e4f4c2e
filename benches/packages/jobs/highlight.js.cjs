// Loading some 190 grammars, and colouring source files.
const hljs = require("highlight.js");
const { order, markdown, javascript, record, printDigest } = require("../support/job.cjs");

for (let file = 0; file < 10; file++) {
  record(hljs.highlight(javascript(15), { language: "javascript" }).value);
  record(hljs.highlight(markdown(20), { language: "markdown" }).value);
  record(hljs.highlightAuto(JSON.stringify(order(file), null, 2), ["json", "yaml", "python"]).language);
}
printDigest();

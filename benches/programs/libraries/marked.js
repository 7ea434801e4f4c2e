// Rendering the pages of a manual from Markdown.
// library: marked = marked/lib/marked.umd.js
/* global marked, below, pick, words, times, record, printDigest */

const blocks = [
  () => `## ${words(4)}`,
  () => `${words(20)} **${words(2)}** and _${words(3)}_, \`${words(1)}\` [${words(2)}](/page/${below(99)}) <${below(9)} & ${words(15)}.`,
  () => times(5, (item) => `${item % 3 ? "  " : ""}- ${words(6)}`).join("\n"),
  () => `> ${words(12)}\n> ~~${words(2)}~~`,
  () => "```js\n" + times(4, () => `const ${words(1)} = ${below(100)};`).join("\n") + "\n```",
  () => "| name | count |\n| --- | ---: |\n" + times(4, () => `| ${words(2)} | ${below(50)} |`).join("\n"),
];

for (let page = 0; page < 40; page++) record(marked.parse(times(50, () => pick(blocks)()).join("\n\n")));
printDigest();

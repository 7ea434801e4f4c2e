// What the package jobs share: repeatable input, and a digest of their output.

const VOCABULARY = "harbour lantern meadow copper signal orchard granite velvet café river".split(" ");
let randomState = 20240;
let digestHash = 0x811c9dc5;
let digestLength = 0;

/** @param {number} limit */
function below(limit) {
  randomState = (Math.imul(randomState, 1664525) + 1013904223) >>> 0;
  return (randomState >>> 8) % limit;
}

/** @template T @param {T[]} choices */
const pick = (choices) => choices[below(choices.length)];

/** @template T @param {number} count @param {(index: number) => T} make */
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** @param {number} count */
const words = (count) => times(count, () => pick(VOCABULARY)).join(" ");

/** An order in a shop. @param {number} id */
const order = (id) => ({
  id,
  customer: { name: words(2), email: `user${below(500)}@example.com`, site: `https://example.com/u/${below(500)}` },
  placed: new Date(Date.UTC(2024, below(12), 1 + below(28), below(24), below(60))).toISOString(),
  status: pick(["open", "paid", "shipped"]),
  items: times(1 + below(5), () => ({ title: words(3), count: 1 + below(9), cents: 99 + below(9000) })),
});

/** A page of Markdown. @param {number} blocks */
function markdown(blocks) {
  const kinds = [
    () => `## ${words(4)}`,
    () => `${words(20)} **${words(2)}** and _${words(3)}_, \`${words(1)}\` [${words(2)}](/page/${below(99)}) & ${words(15)}.`,
    () => times(5, (item) => `${item % 3 ? "  " : ""}- ${words(6)}`).join("\n"),
    () => `> ${words(12)}\n> ~~${words(2)}~~`,
    () => "```js\n" + javascript(1) + "\n```",
    () => "| name | count |\n| --- | ---: |\n" + times(4, () => `| ${words(2)} | ${below(50)} |`).join("\n"),
  ];
  return times(blocks, () => pick(kinds)()).join("\n\n");
}

/** A module of this many functions. @param {number} count */
const javascript = (count) =>
  times(
    count,
    (index) => `// ${words(6)}
export async function step${index}({ items, limit = ${below(99)} }, ...rest) {
  const found = items.filter((item) => item.count > limit && /^[a-m]\\w+/.test(item.title));
  for (const [at, item] of found.entries()) if (at % ${2 + below(5)}) await rest[0]?.(\`\${item.title}: ${words(2)}\`);
  return { total: found.reduce((sum, { cents }) => sum + cents * 1.${below(99)}, 0), note: "${words(3)}" };
}`,
  ).join("\n");

/** @param {unknown} output */
function record(output) {
  const text = typeof output === "string" ? output : JSON.stringify(output);
  let hash = digestHash;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 16777619);
  digestHash = hash;
  digestLength += text.length;
}

function printDigest() {
  console.log(digestLength, (digestHash >>> 0).toString(16));
}

module.exports = { below, pick, times, words, order, markdown, javascript, record, printDigest };

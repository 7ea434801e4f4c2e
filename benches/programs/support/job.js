// What the library jobs share: repeatable input, and a digest of their output.
/* exported below, pick, words, times, record, printDigest */

const VOCABULARY = "harbour lantern meadow copper signal orchard granite velvet café river".split(" ");
let randomState = 20240;
let digestHash = 0x811c9dc5;
let digestLength = 0;

function below(limit) {
  randomState = (Math.imul(randomState, 1664525) + 1013904223) >>> 0;
  return (randomState >>> 8) % limit;
}

function pick(choices) {
  return choices[below(choices.length)];
}

function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}

function words(count) {
  return times(count, () => pick(VOCABULARY)).join(" ");
}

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

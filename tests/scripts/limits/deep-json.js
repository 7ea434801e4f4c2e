// Deep data gives an answer or a catchable error.
// A correct answer or a catchable RangeError or SyntaxError both pass; a crash or wrong answer does not.
// no-stress: each of many thousand collections would mark 50,000 objects
function probe(label, want, run) {
  let verdict;
  try { verdict = run() === want ? "ok" : "wrong answer"; }
  catch (e) { verdict = e instanceof RangeError || e instanceof SyntaxError ? "ok" : "unexpected " + e; }
  console.log(label, verdict);
}
const levels = 50000;
const text = '{"k":'.repeat(levels) + "0" + "}".repeat(levels);
let nest = 0;
for (let i = 0; i < levels; i++) nest = { k: nest };
probe("stringify", text, () => JSON.stringify(nest));
probe("parse", "object", () => typeof JSON.parse(text));
probe("revive", "object", () => typeof JSON.parse(text, (key, value) => value));
// expect: stringify ok
// expect: parse ok
// expect: revive ok

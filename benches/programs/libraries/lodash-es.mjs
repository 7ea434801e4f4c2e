// Loads some 640 small modules, and ranks the words of a text.
/* global words, times, record, printDigest */
import { camelCase, chunk, countBy, orderBy, toPairs, zip } from "lodash-es/lodash.js";

const text = times(20000, () => words(1));
for (let size = 2; size < 6; size++) {
  const phrases = chunk(text, size).map((phrase) => camelCase(phrase.join(" ")));
  record(orderBy(toPairs(countBy(phrases)), [1, 0], ["desc", "asc"]).slice(0, 50));
  record(zip(...chunk(phrases, 100)).map((column) => column[0]));
}
printDigest();

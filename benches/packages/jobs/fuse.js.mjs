// Searching a catalogue despite misspellings.
import Fuse from "fuse.js";
import { times, words, order, record, printDigest } from "../support/job.cjs";

const index = new Fuse(times(300, order), { keys: ["customer.name", "items.title"], includeScore: true, threshold: 0.4 });
for (let search = 0; search < 15; search++) {
  const found = index.search(words(2).replace(/[aeo]/, "u"), { limit: 10 });
  record(found.map(({ item, score }) => [item.id, score.toFixed(6)]));
}
printDigest();

// A cache in front of a slow store.
// Uses the web's globals.
import { LRUCache } from "lru-cache";
import { below, words, record, printDigest } from "../support/job.cjs";

let evicted = 0;
const cache = new LRUCache({ max: 500, maxSize: 8000, sizeCalculation: (text) => text.length, dispose: () => evicted++, fetchMethod: async (key) => `${key} ${words(2)}` });
for (let request = 0; request < 60000; request++) {
  const key = below(1 + below(2000));
  if (request % 50 === 0) record(await cache.fetch(key));
  else if (cache.get(key) === undefined) cache.set(key, words(2));
}
record([evicted, [...cache.keys()]]);
printDigest();

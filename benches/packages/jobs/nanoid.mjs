// Short identifiers, random and repeatable.
// Uses the web's globals.
import { customRandom, nanoid, urlAlphabet } from "nanoid";
import { below, record, printDigest } from "../support/job.cjs";

const repeatable = customRandom(urlAlphabet.slice(0, 40), 12, (size) => Uint8Array.from({ length: size }, () => below(256)));
const seen = new Set();
for (let made = 0; made < 10000; made++) {
  seen.add(nanoid());
  record(repeatable());
}
record(seen.size);
printDigest();

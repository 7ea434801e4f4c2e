// Making and applying patches.
import { applyPatch, createPatch, diffWords } from "diff";
import { below, times, words, record, printDigest } from "../support/job.cjs";

for (let file = 0; file < 20; file++) {
  const before = times(300, () => words(7));
  const after = before.flatMap((line) => (below(12) ? [line] : times(below(3), () => words(7))));
  const patch = createPatch("notes.txt", before.join("\n"), after.join("\n"));
  record([patch, applyPatch(before.join("\n"), patch) === after.join("\n"), diffWords(words(60), words(60))]);
}
printDigest();

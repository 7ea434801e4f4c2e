// Parsing modules.
import { parse } from "acorn";
import { pick, javascript, record, printDigest } from "../support/job.cjs";

for (let file = 0; file < 12; file++) {
  const tree = parse(javascript(60), { ecmaVersion: 2024, sourceType: "module", locations: true });
  record(pick(tree.body));
}
printDigest();

// Editing YAML files and keeping their comments.
import { parse, parseDocument, stringify } from "yaml";
import { times, words, order, record, printDigest } from "../support/job.cjs";

for (let file = 0; file < 6; file++) {
  const document = parseDocument(`# ${words(4)}\n${stringify({ orders: times(40, order) })}`);
  document.setIn(["orders", file, "status"], "lost");
  record(String(document));
  record(parse(String(document)));
}
printDigest();

// Writing and reading YAML.
import { dump, load } from "js-yaml";
import { times, order, record, printDigest } from "../support/job.cjs";

for (let file = 0; file < 15; file++) {
  const text = dump({ orders: times(60, order) });
  record(text);
  record(load(text));
}
printDigest();

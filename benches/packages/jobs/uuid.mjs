// Making and checking identifiers.
// Uses the web's globals.
import { parse, stringify, v3, v4, v5, v7, validate, version } from "uuid";
import { words, record, printDigest } from "../support/job.cjs";

for (let made = 0; made < 2000; made++) {
  const named = v5(`https://example.com/${words(2)}/${made}`, v5.URL);
  record([named, v3(words(3), named), stringify(parse(named)), validate(v4()), version(v7())]);
}
printDigest();

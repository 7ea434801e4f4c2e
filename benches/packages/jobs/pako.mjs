// Compressing and expanding JSON.
// Uses the web's globals.
import { gzip, ungzip } from "pako";
import { times, order, record, printDigest } from "../support/job.cjs";

for (let file = 0; file < 4; file++) {
  const packed = gzip(new TextEncoder().encode(JSON.stringify(times(500, order))));
  record(packed.length);
  const bytes = ungzip(packed);
  record([bytes.length, new TextDecoder().decode(bytes.subarray(bytes.lastIndexOf("{".charCodeAt(0))))]);
}
printDigest();

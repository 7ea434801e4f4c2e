// Parsing requests, some of them invalid.
// Uses the web's globals.
import * as v from "valibot";
import { times, order, record, printDigest } from "../support/job.cjs";

const Order = v.object({
  id: v.pipe(v.number(), v.integer()),
  customer: v.object({ name: v.pipe(v.string(), v.minLength(12)), email: v.pipe(v.string(), v.email()), site: v.pipe(v.string(), v.url()) }),
  placed: v.pipe(v.string(), v.isoTimestamp()),
  status: v.picklist(["open", "paid", "shipped"]),
  items: v.array(v.object({ title: v.string(), count: v.pipe(v.number(), v.maxValue(8)), cents: v.number() })),
});
for (const sample of times(5000, order)) {
  const parsed = v.safeParse(Order, sample);
  record(parsed.success ? parsed.output : v.flatten(parsed.issues));
}
printDigest();

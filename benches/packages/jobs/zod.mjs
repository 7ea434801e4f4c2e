// Parsing requests, some of them invalid.
// Uses the web's globals.
import { z } from "zod";
import { times, order, record, printDigest } from "../support/job.cjs";

const Order = z.object({
  id: z.number().int().nonnegative(),
  customer: z.object({ name: z.string().trim().min(12), email: z.email(), site: z.url() }),
  placed: z.iso.datetime().transform((text) => new Date(text)),
  status: z.enum(["open", "paid", "shipped"]),
  items: z.array(z.object({ title: z.string(), count: z.number().max(8), cents: z.number() })).refine((items) => items.length < 5, "too many items"),
});
for (const sample of times(4000, order)) {
  const parsed = Order.safeParse(sample);
  record(parsed.success ? parsed.data : z.prettifyError(parsed.error));
}
record(z.toJSONSchema(Order, { io: "input" }));
printDigest();

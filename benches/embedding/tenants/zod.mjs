import * as z from "zod";

const Item = z.object({ sku: z.string().min(1), count: z.number().int().positive() });
const Order = z.object({ id: z.number(), customer: z.email(), items: z.array(Item) });

/** @param {string} request An order, as JSON. */
globalThis.serve = request => JSON.stringify(Order.parse(JSON.parse(request)));

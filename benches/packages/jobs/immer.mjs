// A store that is updated through drafts, with undo.
import { applyPatches, enablePatches, produceWithPatches } from "immer";
import { below, pick, times, order, record, printDigest } from "../support/job.cjs";

enablePatches();
let state = { orders: times(100, order), log: [] };
for (let action = 0; action < 2000; action++) {
  const [next, patches, inverse] = produceWithPatches(state, (draft) => {
    const chosen = draft.orders[below(100)];
    chosen.items[0].count++;
    chosen.status = pick(["paid", "shipped"]);
    if (draft.log.push(chosen.id) > 8) draft.log.shift();
  });
  record(patches);
  state = action % 5 ? next : applyPatches(next, inverse);
}
record(state);
printDigest();

// Loading some 370 modules, and reports without names for their data.
import * as R from "ramda";
import { times, order, record, printDigest } from "../support/job.cjs";

const spent = R.pipe(R.chain(R.prop("items")), R.map(R.converge(R.multiply, [R.prop("count"), R.prop("cents")])), R.sum);
const best = R.pipe(R.groupBy(R.path(["customer", "name"])), R.map(spent), R.toPairs, R.sortWith([R.descend(R.last), R.ascend(R.head)]), R.take(10));
const ship = R.when(R.whereEq({ status: "paid" }), R.set(R.lensProp("status"), "shipped"));
for (let round = 0; round < 12; round++) {
  const orders = R.map(ship, times(400, order));
  record([best(orders), R.countBy(R.prop("status"), orders), R.uniq(R.pluck("customer", R.take(60, orders))).length]);
}
printDigest();

// Reports on the orders of a shop.
const _ = require("lodash");
const { times, order, record, printDigest } = require("../support/job.cjs");

const line = _.template("<%- name %>: <%= total %>");
for (let round = 0; round < 10; round++) {
  const orders = times(500, order);
  const totals = _(orders).groupBy("customer.name").mapValues((own) => _.sumBy(_.flatMap(own, "items"), "cents")).toPairs().orderBy([1, 0], ["desc", "asc"]);
  record(totals.take(20).map(([name, total]) => line({ name: _.startCase(name), total })).value());
  const copy = _.merge(_.cloneDeep(orders), [{ status: "lost" }]);
  record([_.isEqual(copy, orders), _.differenceWith(copy.slice(0, 40), orders.slice(0, 40), _.isEqual).length]);
}
printDigest();

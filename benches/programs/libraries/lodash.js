// Reports over a table of sales.
// library: _ = lodash/lodash.js
/* global _, below, pick, words, times, record, printDigest */

const sales = times(3000, (id) => ({
  id,
  product: words(2),
  amount: below(500),
  buyer: { region: pick(["north", "south", "east", "west"]), tags: times(3, () => words(1)) },
}));
const line = _.template("<%- name %>: <%= total %>");

for (let round = 0; round < 6; round++) {
  const copy = _.cloneDeep(sales);
  const totals = _(copy)
    .filter((sale) => sale.amount > round * 20)
    .groupBy("product")
    .map((group, name) => ({ name: _.startCase(name), total: _.sumBy(group, "amount") }))
    .orderBy(["total", "name"], ["desc", "asc"])
    .value();
  record(totals.map(line));
  record(_.countBy(_.flatMap(copy, "buyer.tags")));
  record(_.chunk(_.uniqBy(_.sortBy(copy, "amount"), "product"), 7).map((rows) => _.merge({}, ...rows)));
  record(_.isEqual(copy, sales));
}
printDigest();

// Validating and answering queries.
const { buildSchema, graphqlSync } = require("graphql");
const { below, pick, times, order, record, printDigest } = require("../support/job.cjs");

const schema = buildSchema(`
  enum Status { open paid shipped }
  type Customer { name: String!, email: String! }
  type Item { title: String!, count: Int!, cents: Int! }
  type Order { id: ID!, status: Status!, customer: Customer!, items: [Item!]! }
  type Query { orders(status: Status, first: Int = 10): [Order!]! }`);
const all = times(200, order);
const rootValue = { orders: ({ status, first }) => all.filter((it) => it.status === status).slice(0, first) };
for (let request = 0; request < 80; request++) {
  const source = `query ($status: Status) { orders(status: $status, first: ${below(30)}) { id ...who items { ${pick(["title", "count cents", "price"])} } } } fragment who on Order { customer { name } }`;
  record(graphqlSync({ schema, source, rootValue, variableValues: { status: pick(["open", "paid"]) } }));
}
printDigest();

// Rendering the pages of a shop on the server.
// Uses the web's globals.
const { createContext, createElement: h, useContext, useMemo, useState } = require("react");
const { renderToString } = require("react-dom/server");
const { times, order, record, printDigest } = require("../support/job.cjs");

const Currency = createContext("$");
const Price = ({ cents }) => h("span", { className: "price" }, useContext(Currency), (cents / 100).toFixed(2));
function Order({ id, customer, status, items }) {
  const [isOpen] = useState(status === "open");
  const total = useMemo(() => items.reduce((sum, item) => sum + item.count * item.cents, 0), [items]);
  const rows = items.map((item, key) => h("li", { key, title: item.title }, item.count, " × ", item.title, h(Price, item)));
  return h("section", { id: `order-${id}`, style: { opacity: isOpen ? 1 : 0.5 } }, h("a", { href: customer.site }, customer.name), h("ul", null, rows), h(Price, { cents: total }));
}
for (let page = 0; page < 20; page++) {
  const orders = times(40, order).map((it) => h(Order, { key: it.id, ...it }));
  record(renderToString(h(Currency.Provider, { value: "€" }, h("main", null, orders))));
}
printDigest();

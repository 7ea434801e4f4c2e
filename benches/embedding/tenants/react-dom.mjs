import { createElement as h } from "react";
import { renderToString } from "react-dom/server";

/** @param {{ customer: string, items: { sku: string, count: number }[] }} order */
function Order({ customer, items }) {
  const rows = items.map(({ sku, count }) => h("li", { key: sku }, count, " ", sku));
  return h("main", null, h("h1", null, customer), h("ul", null, rows));
}

/** @param {string} request An order, as JSON. */
globalThis.serve = request => renderToString(h(Order, JSON.parse(request)));

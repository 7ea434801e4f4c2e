import { Liquid } from "liquidjs";

const engine = new Liquid();
const page = engine.parse(
  "<h1>{{ customer | upcase }}</h1>{% for item in items %}<li>{{ item.count }} {{ item.sku }}</li>{% endfor %}",
);

/** @param {string} request An order, as JSON. */
globalThis.serve = request => engine.renderSync(page, JSON.parse(request));

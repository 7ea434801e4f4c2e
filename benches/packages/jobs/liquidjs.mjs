// The templates of a shop.
import { Liquid } from "liquidjs";
import { times, order, record, printDigest } from "../support/job.cjs";

const engine = new Liquid({ templates: { item: "<li>{{ item.title | capitalize | truncate: 18 }} {{ item.cents | times: item.count | divided_by: 100.0 | round: 2 }}</li>" }, cache: true });
const page = engine.parse(`{% for order in orders %}<h2 class="{% cycle 'odd', 'even' %}">{{ order.customer.name | upcase | escape }}</h2>
  {% if order.status == "open" %}{% assign sorted = order.items | sort: "cents" %}{% for item in sorted %}{% render "item", item: item %}{% endfor %}
  {% else %}{{ order.items | map: "title" | join: ", " }}{% endif %}{% endfor %}`);
for (let round = 0; round < 15; round++) record(await engine.render(page, { orders: times(50, order) }));
printDigest();

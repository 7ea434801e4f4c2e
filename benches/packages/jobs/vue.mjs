// Reactive state, and components rendered on the server.
// Uses the web's globals.
import { computed, createSSRApp, h, inject, nextTick, reactive, watch } from "vue";
import { renderToString } from "vue/server-renderer";
import { below, times, order, record, printDigest } from "../support/job.cjs";

const Order = {
  props: ["customer", "items", "status", "id", "placed"],
  setup(props) {
    const currency = inject("currency");
    const total = computed(() => props.items.reduce((sum, item) => sum + item.count * item.cents, 0));
    return () => h("section", { class: ["order", props.status] }, [h("h2", props.customer.name), h("ul", props.items.map((item) => h("li", item.title))), currency + total.value]);
  },
};
const shop = reactive({ orders: times(40, order) });
watch(() => shop.orders.filter((it) => it.status === "open").length, (open) => record(open));
for (let page = 0; page < 15; page++) {
  shop.orders.splice(below(40), 1, order(page));
  await nextTick();
  const app = createSSRApp({ render: () => h("main", shop.orders.map((it) => h(Order, it))) });
  record(await renderToString(app.provide("currency", "€")));
}
printDigest();

// Compiling invoice templates and rendering them.
// library: Handlebars = handlebars/dist/handlebars.js
/* global Handlebars, below, words, times, record, printDigest */

Handlebars.registerHelper("money", (cents) => (cents / 100).toFixed(2));
Handlebars.registerPartial("line", "<tr><td>{{@index}}</td><td>{{name}}</td><td>{{money price}}</td></tr>");

const layout = (heading) => `
  <h1>${heading} {{number}}</h1>
  {{#with customer}}<p>{{name}}{{#if member}} (member){{else}} <a href="/join">join</a>{{/if}}</p>{{/with}}
  <table>{{#each lines}}{{> line}}{{#unless @last}}<!-- {{../number}} -->{{/unless}}{{/each}}</table>
  {{{footer}}}`;
const invoices = times(25, (number) => ({
  number,
  customer: { name: `<${words(2)}> & co`, member: below(2) === 0 },
  lines: times(8, () => ({ name: words(3), price: below(10000) })),
  footer: `<em>${words(5)}</em>`,
}));

for (let variant = 0; variant < 50; variant++) {
  const render = Handlebars.compile(layout(words(2)));
  for (const invoice of invoices) record(render(invoice));
}
printDigest();

// Compiling and filling the templates of invoices.
const Handlebars = require("handlebars");
const { times, words, order, record, printDigest } = require("../support/job.cjs");

Handlebars.registerHelper("money", (cents) => (cents / 100).toFixed(2));
Handlebars.registerPartial("item", "<li>{{count}} × {{title}} at {{money cents}}{{#if @last}}.{{/if}}</li>");
for (let design = 0; design < 30; design++) {
  const invoice = Handlebars.compile(`<h1>${words(3)} {{id}}</h1>{{#with customer}}<a href="{{site}}">{{name}}</a>{{/with}}<ul>{{#each items}}{{> item}}{{/each}}</ul>`);
  for (const sample of times(60, order)) record(invoice(sample));
}
printDigest();

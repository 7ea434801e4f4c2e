// Filling the template of a letter.
import Mustache from "mustache";
import { times, order, record, printDigest } from "../support/job.cjs";

const letter = "Dear {{customer.name}},\n{{#items}}\n  {{> line}}\n{{/items}}\n{{^items}}Nothing.{{/items}} See {{{customer.site}}} or {{customer.site}}.";
for (const sample of times(4000, order)) record(Mustache.render(letter, sample, { line: "{{count}} × {{title}} ({{status}})\n" }));
printDigest();

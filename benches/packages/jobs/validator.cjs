// Checking and cleaning the fields of a form.
const validator = require("validator");
const { below, times, order, record, printDigest } = require("../support/job.cjs");

for (const { customer, placed } of times(3000, order)) {
  const spoil = (text) => (below(4) ? text : text.replace(/[.:]/, " "));
  record([validator.isEmail(spoil(customer.email)), validator.isURL(spoil(customer.site)), validator.isISO8601(spoil(placed), { strict: true })]);
  record([validator.isIP(times(4, () => below(300)).join(".")), validator.isCreditCard(`4${times(15, () => below(10)).join("")}`), validator.escape(`<${customer.name}>`)]);
}
printDigest();

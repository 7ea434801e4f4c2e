// Parsing, shifting and formatting dates.
const moment = require("moment");
const { times, order, record, printDigest } = require("../support/job.cjs");

const today = moment.utc("15 Jan 2025", "D MMM YYYY");
for (const { placed } of times(1500, order)) {
  const due = moment.utc(placed).add({ months: 1, days: 3 }).startOf("isoWeek");
  record([due.format("dddd, MMMM Do YYYY [week] W"), due.from(today), moment.duration(today.diff(due)).toISOString()]);
}
printDigest();

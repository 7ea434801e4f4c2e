// Billing dates, with plugins and a locale.
const dayjs = require("dayjs");
require("dayjs/locale/fr");
const { times, order, record, printDigest } = require("../support/job.cjs");

dayjs.extend(require("dayjs/plugin/utc"));
dayjs.extend(require("dayjs/plugin/relativeTime"));
dayjs.extend(require("dayjs/plugin/customParseFormat"));
const today = dayjs.utc("15/01/2025", "DD/MM/YYYY");
for (const { placed } of times(2000, order)) {
  const due = dayjs.utc(placed).add(1, "month").endOf("week");
  record([due.format("ddd D MMM YYYY HH:mm"), due.locale("fr").format("dddd D MMMM"), due.from(today), today.diff(due, "day")]);
}
printDigest();

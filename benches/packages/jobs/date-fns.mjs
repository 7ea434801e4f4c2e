// Loading some 300 modules, and planning deliveries.
import { addBusinessDays, differenceInCalendarDays, eachWeekOfInterval, endOfMonth, format, formatDistance, parse, parseISO } from "date-fns";
import { below, times, order, record, printDigest } from "../support/job.cjs";

const today = parse("15/01/2025", "dd/MM/yyyy", new Date(0));
for (const { placed } of times(1500, order)) {
  const due = addBusinessDays(parseISO(placed), below(20));
  record([format(due, "EEEE do MMMM yyyy, 'week' I"), formatDistance(due, today), differenceInCalendarDays(today, due)]);
  record(eachWeekOfInterval({ start: due, end: endOfMonth(due) }).length);
}
printDigest();

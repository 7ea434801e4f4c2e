const attempt = (work) => { try { return work().toString(); } catch (error) { return error.message; } };
const date = (year, calendar) => new Temporal.PlainDate(year, 7, 1, calendar);
const months = (calendar, years) => date(2000, calendar).until(date(2000 + years, calendar), { largestUnit: "month" }).months;

// Nineteen years are 235 months, which these two dates miss by a day.
print(attempt(() => months("chinese", 19))); // expect: 234
print(attempt(() => months("chinese", 1001))); // expect: In the chinese calendar this may span at most 1000 years
print(attempt(() => date(0, "hebrew").add({ months: 240_001 }))); // expect: In the hebrew calendar this may span at most 20000 years
print(attempt(() => months("gregory", 200_000))); // expect: 2400000

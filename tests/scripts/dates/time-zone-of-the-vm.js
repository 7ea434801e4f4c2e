// flags: --time-zone -03:30
const date = new Date(2020, 0, 1);
print(date.toISOString(), date.getHours(), date.getTimezoneOffset()); // expect: 2020-01-01T03:30:00.000Z 0 210
print(Date.parse("1970-01-01T00:00") / 60_000); // expect: 210

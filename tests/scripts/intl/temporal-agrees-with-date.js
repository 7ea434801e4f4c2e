// flags: --time-zone America/New_York
const zone = Temporal.Now.timeZoneId();
// A skipped time, a repeated one, local mean time, and years outside the zone library's own range.
for (const fields of [[2021, 3, 14, 2, 30], [2021, 11, 7, 1, 30], [1800, 1, 1, 0, 0], [200000, 7, 1, 0, 0], [-200000, 7, 1, 0, 0]]) {
  const zoned = new Temporal.PlainDateTime(...fields).toZonedDateTime(zone);
  const date = new Date(...fields.with(1, fields[1] - 1));
  const years = ["previous", "next"].map((direction) => zoned.getTimeZoneTransition(direction)?.year);
  print(zoned.epochMilliseconds === date.getTime(), zoned.offset, ...years);
}
// expect: true -04:00 2021 2021
// expect: true -04:00 2021 2021
// expect: true -04:56:02 undefined 1883
// expect: true -04:00 200000 200000
// expect: true -04:56:02 undefined 1883

const far = Temporal.ZonedDateTime.from("+200000-01-01T00:00[Asia/Tokyo]");
print(far.getTimeZoneTransition("previous").year, far.getTimeZoneTransition("next")); // expect: 1951 null

// flags: --seed 1 --time-zone asia/kathmandu
console.log(Temporal.Now.zonedDateTimeISO()); // expect: Temporal.ZonedDateTime <2000-01-01T05:45:00+05:45[Asia/Kathmandu]>
print(Temporal.Now.timeZoneId(), new Date().toTemporalInstant().toString()); // expect: Asia/Kathmandu 2000-01-01T00:00:00Z
print(Temporal.Now.plainTimeISO("-01:00").toString(), new Date().getMinutes()); // expect: 23:00:00 45

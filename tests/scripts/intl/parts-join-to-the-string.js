// A date's text is its parts, joined. That includes the space before AM and PM.
for (const options of [{ timeStyle: "short" }, { hour: "numeric", dayPeriod: "long" }]) {
  const format = new Intl.DateTimeFormat("en-US", { ...options, timeZone: "UTC" });
  const parts = format.formatToParts(9 * 3600e3).map((part) => part.value);
  print(parts.join("") === format.format(9 * 3600e3), parts.join("|"));
}
// expect: true 9|:|00| |AM
// expect: true 9| |in the morning

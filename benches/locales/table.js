// Formats dates, numbers, lists and relative times with the commonest options, in twelve locales.
// Each line is a locale, a case and its text, so the outputs of two engines can be compared.
const locales = "en-US en-GB de-DE fr-FR es-ES pt-BR ru-RU ja-JP zh-CN ko-KR ar-EG hi-IN".split(" ");
const [numeric, twoDigit] = ["numeric", "2-digit"];
const day = { year: numeric, month: numeric, day: numeric };
const clock = { hour: numeric, minute: numeric };
const styles = ["full", "long", "medium", "short"];

const dateOptions = [
  {}, clock, { hour: numeric }, { ...clock, second: numeric }, { ...day, ...clock, second: numeric },
  { ...clock, hour12: true }, { ...clock, hourCycle: "h23" }, { hour: twoDigit, minute: twoDigit },
  { ...clock, second: numeric, fractionalSecondDigits: 3 },
  { ...clock, timeZoneName: "short" }, { ...clock, timeZoneName: "long" },
  { ...clock, timeZoneName: "shortOffset" }, { ...clock, weekday: "short" },
  { year: numeric, month: twoDigit, day: twoDigit }, { year: twoDigit, month: twoDigit, day: twoDigit },
  { ...day, month: "long" }, { ...day, month: "short" }, { ...day, month: "long", weekday: "long" },
  { ...day, month: "short", weekday: "short" }, { ...day, ...clock, month: "long" },
  { ...day, ...clock, month: "short" }, { year: numeric, month: "long" }, { year: numeric, month: "short" },
  { month: "long", day: numeric }, { month: "short", day: numeric }, { month: numeric, day: numeric },
  { weekday: "long", month: "long", day: numeric }, { weekday: "long" }, { weekday: "short" },
  { month: "long" }, { month: "short" }, { year: numeric }, { day: numeric }, { year: numeric, era: "short" },
  ...styles.flatMap(style => [{ dateStyle: style }, { timeStyle: style }, { dateStyle: style, timeStyle: "short" }]),
];
const money = currency => ({ style: "currency", currency });
const unit = (name, unitDisplay) => ({ style: "unit", unit: name, unitDisplay });
const numberOptions = [
  {}, { minimumFractionDigits: 2 }, { maximumFractionDigits: 0 }, { maximumSignificantDigits: 3 },
  { useGrouping: false }, { signDisplay: "always" }, { style: "percent" },
  { style: "percent", minimumFractionDigits: 1 }, money("USD"), money("EUR"), money("JPY"),
  { ...money("USD"), currencyDisplay: "code" }, { ...money("EUR"), currencyDisplay: "name" },
  { ...money("USD"), currencyDisplay: "narrowSymbol" }, { ...money("USD"), currencySign: "accounting" },
  { ...money("USD"), notation: "compact" }, { notation: "compact" },
  { notation: "compact", compactDisplay: "long" }, { notation: "scientific" },
  unit("kilometer"), unit("liter", "long"), unit("hour", "narrow"), unit("kilogram", "long"),
  unit("celsius"), unit("megabyte"), unit("kilometer-per-hour"),
];
const times = [Date.UTC(2021, 6, 4, 21, 3, 9, 45), Date.UTC(2024, 0, 15, 14, 30)];

for (const locale of locales) {
  const show = (options, ...texts) =>
    texts.forEach(text => console.log(`${locale}\t${JSON.stringify(options)}\t${text}`));
  for (const options of dateOptions) {
    show(options, ...times.map(new Intl.DateTimeFormat(locale, { ...options, timeZone: "America/New_York" }).format));
  }
  for (const options of [{}, clock, { dateStyle: "medium" }, { ...day, month: "long" }]) {
    const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC" });
    show({ range: options }, format.formatRange(times[1], times[1] + 36e5), format.formatRange(times[1], times[1] + 3e8));
  }
  for (const options of numberOptions) {
    show(options, ...[1, -1234.5, 9876543.219].map(new Intl.NumberFormat(locale, options).format));
  }
  for (const style of ["long", "short", "narrow"]) {
    for (const type of ["conjunction", "disjunction", "unit"]) {
      const format = new Intl.ListFormat(locale, { style, type });
      show({ style, type }, format.format(["a", "b"]), format.format(["a", "b", "c", "d", "i"]));
    }
    for (const numeric of ["always", "auto"]) {
      const format = new Intl.RelativeTimeFormat(locale, { style, numeric });
      show({ style, numeric }, format.format(-1, "day"), format.format(2, "hours"), format.format(-5, "month"), format.format(1, "year"));
    }
  }
}

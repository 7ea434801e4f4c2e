// Dates follow the locale, the zone and the calendar that they are given.
const time = Date.UTC(2021, 6, 5, 1, 3, 9, 45), timeZone = "America/New_York";
const show = (locale, options) => print(new Date(time).toLocaleString(locale, { timeZone, ...options }));
for (const locale of ["en-US", "de-DE", "ja-JP", "ar-EG", "th-TH"]) show(locale);
show("fr", { dateStyle: "full", timeStyle: "long" });
show("ru", { month: "long" });
show("ru", { month: "long", day: "numeric" });
show("en", { hour: "numeric", dayPeriod: "long", timeZoneName: "longGeneric" });
show("en", { minute: "2-digit", second: "2-digit", fractionalSecondDigits: 2 });
show("en-u-ca-hebrew", { dateStyle: "long" });
show("ja-u-ca-japanese", { dateStyle: "long" });
print(new Date(-8.64e15).toLocaleDateString("en", { timeZone: "UTC", era: "short" }));
const format = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone });
const parts = format.formatRangeToParts(time, time + 3e8).filter(part => part.type !== "literal");
print(parts.map(part => `${part.source}:${part.value}`).join(" "));
print(JSON.stringify(new Intl.DateTimeFormat("de-u-hc-h12", { hour: "2-digit", minute: "2-digit", timeZone }).resolvedOptions()));

// expect: 7/4/2021, 9:03:09 PM
// expect: 4.7.2021, 21:03:09
// expect: 2021/7/4 21:03:09
// expect: ٤‏/٧‏/٢٠٢١، ٩:٠٣:٠٩ م
// expect: 4/7/2564 21:03:09
// expect: dimanche 4 juillet 2021 à 21:03:09 UTC−4
// expect: июль
// expect: 4 июля
// expect: 9 at night Eastern Time
// expect: 03:09.04
// expect: 24 Tamuz 5781
// expect: 令和3年7月4日
// expect: 4/20/271822 BC
// expect: shared:Jul startRange:4 endRange:8 shared:2021
// expect: {"locale":"de-u-hc-h12","calendar":"gregory","numberingSystem":"latn","timeZone":"America/New_York","hourCycle":"h12","hour12":true,"hour":"2-digit","minute":"2-digit"}

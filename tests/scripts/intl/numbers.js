// Numbers keep every digit, and are rounded and dressed as the options say.
const show = (value, locale, options) => print(new Intl.NumberFormat(locale, options).format(value).replace(/\s/g, " "));
show(1234567.891, "en-IN");
show(1234.5, "de", { style: "currency", currency: "eur" });
show(-1234.5, "en", { style: "currency", currency: "JPY", currencySign: "accounting" });
show(5, "ru", { style: "currency", currency: "USD", currencyDisplay: "name", maximumFractionDigits: 0 });
show(999_999, "en", { notation: "compact" });
show(0.00123, "en", { notation: "engineering" });
show(22, "pl", { style: "unit", unit: "kilometer", unitDisplay: "long" });
show(3, "en", { style: "unit", unit: "megabyte-per-second" });
show(1.125, "en", { maximumFractionDigits: 2, minimumFractionDigits: 2, roundingIncrement: 25, roundingMode: "halfEven" });
show(" 00123456789012345678901234567890.5e-3 ", "en", { maximumFractionDigits: 10 });
show("0.5" + "0".repeat(2000) + "1", "en", { maximumFractionDigits: 0, roundingMode: "halfEven" });
show("0xffffffffffffffffff", "en");
show(-0.0001, "en", { signDisplay: "exceptZero" });
show(2024, "en-u-nu-deva");
print(new Intl.NumberFormat("en", { style: "unit", unit: "meter" }).formatRange(3, 5));
print([1234.5, 6789n].toLocaleString("de"));

// expect: 12,34,567.891
// expect: 1.234,50 €
// expect: (¥1,235)
// expect: 5 долларов США
// expect: 1M
// expect: 1.23E-3
// expect: 22 kilometry
// expect: 3 MB/s
// expect: 1.00
// expect: 123,456,789,012,345,678,901,234,567.8905
// expect: 1
// expect: 4,722,366,482,869,645,213,695
// expect: 0
// expect: २,०२४
// expect: 3–5 m
// expect: 1.234,5,6.789

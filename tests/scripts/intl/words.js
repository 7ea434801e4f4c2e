// Plurals, lists, relative times, names and letter case.
print([1, 2, 5, 1.5].map(count => new Intl.PluralRules("ru").select(count)).join());
print([1, 2, 3, 11].map(count => new Intl.PluralRules("en", { type: "ordinal" }).select(count)).join());
print(new Intl.ListFormat("en").format(new Set("abcdef")));
print(new Intl.ListFormat("es").format(["agua", "hielo"]), escape(new Intl.ListFormat("de").format(["\ud800", ""])));
print(new Intl.RelativeTimeFormat("de", { numeric: "auto" }).format(-2, "days"));
print(new Intl.RelativeTimeFormat("en").format(-0, "hour"));
print(new Intl.DisplayNames("fr", { type: "language" }).of("pt-BR"), new Intl.DisplayNames("en", { type: "region" }).of("DE"));
print("Iı".toLocaleLowerCase("tr"), escape("i\ud800i".toLocaleUpperCase("tr")), "i".toLocaleUpperCase("en"));
print(String(new Intl.Locale("iw-u-ca-islamicc", { hourCycle: "h23" }).maximize()));

// expect: one,few,many,other
// expect: one,two,few,other
// expect: a, b, c, d, e, and f
// expect: agua y hielo %uD800%20und%20
// expect: vorgestern
// expect: 0 hours ago
// expect: portugais brésilien Germany
// expect: ıı %u0130%uD800%u0130 I
// expect: he-Hebr-IL-u-ca-islamic-civil-hc-h23

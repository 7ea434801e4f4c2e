// The quick comparison of Latin letters agrees with the full one, which numeric order always takes.
// no-stress: it makes thousands of comparisons
const letters = [..."aAáäbcčdđ eéßsŀl·-_1\0\u0301æøœ"];
const words = letters.flatMap(first => ["", ...letters.slice(0, 9), "\u0301", "\0"].map(second => first + second));
const full = new Intl.Collator("en", { numeric: true });
const sample = words.filter((_, index) => index % 7 === 0);
print(sample.every(a => words.every(b => a.localeCompare(b) === full.compare(a, b))));
for (const locale of ["de", "sv", "de-u-co-phonebk"]) print(["z", "äb", "ad", "af"].sort(new Intl.Collator(locale).compare).join());

// expect: true
// expect: äb,ad,af,z
// expect: ad,af,z,äb
// expect: ad,äb,af,z

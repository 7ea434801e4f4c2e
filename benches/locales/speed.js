// Prints the nanoseconds that each common use of a locale takes, at the best of five rounds.
const count = 50_000;
const numbers = Array.from({ length: count }, (_, i) => i * 1234.567);
const dates = numbers.map(number => new Date(1.6e12 + number * 1e3));
let seed = 1;
const pick = letters => letters[(seed = seed * 48271 % 2147483647) % letters.length];
const wordsOf = letters => numbers.map(() => Array.from({ length: 8 }, () => pick(letters)).join(""));
const [plain, accented, greek] = ["abcdefgHIJ", "aáàeéÉoöøß", "αάβγδεέΣσω"].map(wordsOf);

const money = new Intl.NumberFormat("de-DE", { style: "currency", currency: "EUR" });
const stamp = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeStyle: "long", timeZone: "Asia/Tokyo" });
const german = new Intl.Collator("de");
const sorting = (words, order) => () => words.toSorted(order);
const byLocale = (a, b) => a.localeCompare(b);

const jobs = {
  "NumberFormat, made once": () => numbers.map(money.format),
  "DateTimeFormat, made once": () => dates.map(stamp.format),
  "a number's toLocaleString": () => numbers.map(number => number.toLocaleString("en-US")),
  "the same with options": () => numbers.map(number => number.toLocaleString("en-US", { maximumFractionDigits: 1 })),
  "a date's toLocaleString": () => dates.map(date => date.toLocaleString("en-US")),
  "sorting ASCII by localeCompare": sorting(plain, byLocale),
  "sorting accented words": sorting(accented, byLocale),
  "sorting Greek words": sorting(greek, byLocale),
  "sorting by a Collator": sorting(accented, german.compare),
};
for (const [name, job] of Object.entries(jobs)) {
  const times = Array.from({ length: 5 }, () => {
    const start = performance.now();
    job();
    return performance.now() - start;
  });
  console.log(`${Math.round(Math.min(...times) * 1e6 / count)}\t${name}`);
}

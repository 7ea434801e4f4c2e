// Without the feature `intl`, what would not be honoured is refused.
const attempt = work => { try { print(work()) } catch (error) { print(error.name, error.message.includes("`intl`")) } };
attempt(() => (1).toLocaleString("de")); // expect: RangeError true
attempt(() => [0.256].toLocaleString("en", { style: "percent" })); // expect: RangeError true
attempt(() => 1n.toLocaleString(["fr", "en"])); // expect: RangeError true
attempt(() => new Date(0).toLocaleDateString(undefined, { timeZone: "America/New_York" })); // expect: RangeError true
attempt(() => "a".localeCompare("b", "en", { numeric: true })); // expect: RangeError true
attempt(() => "i".toLocaleUpperCase("tr")); // expect: RangeError true
attempt(() => (-999.996).toLocaleString("en-US", { maximumFractionDigits: 2 })); // expect: -1,000
attempt(() => (1234.5).toLocaleString([], { minimumFractionDigits: 2 })); // expect: 1,234.50
attempt(() => new Date(2021, 6, 4, 17, 3, 9).toLocaleString("en", {})); // expect: 7/4/2021, 5:03:09 PM
attempt(() => ["B", "éb", "a", "A", "ea", "eb"].sort((a, b) => a.localeCompare(b)).join()); // expect: a,A,B,ea,eb,éb
attempt(() => "é".localeCompare("e\u0301")); // expect: 0

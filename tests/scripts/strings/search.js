// Searches cross the stretches in which they are paid for, in both widths.
for (const filler of ["a", "α"]) {
  const needle = filler.repeat(40) + "b";
  const text = filler.repeat(65560) + "b" + filler.repeat(70000);
  print(text.indexOf(needle), text.lastIndexOf(needle), text.indexOf("b"), text.includes("c"));
}
print("abc".indexOf("", 9), "abc".lastIndexOf("c", NaN), "abc".lastIndexOf("abcd"));
print("abc".endsWith("b", 2), "abc".startsWith("b", 1.9), "abc".at(-1), "abc".charCodeAt(3));
print("abcdef".slice(-4, -1), "abcdef".substring(4, 1), "abcdef".substr(-2, 1));

// expect: 65520 65520 65560 false
// expect: 65520 65520 65560 false
// expect: 3 2 -1
// expect: true true c NaN
// expect: cde bcd e

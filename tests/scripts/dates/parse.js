for (const text of [
  "2000-02", "2000-01-01T24:00+01:00", "2000-13-01", "-000000-01-01T00:00:00Z",
  "Tue, 15 Nov 1994 08:12:31 GMT", "March 7, 99 1:02 PM EST", "2020/1/2 03:04:05.6 UTC+2",
  "12/25/1995 GMT-0130 (note)", "2020-01-02 03:04:05Z", "soon",
]) print(Date.parse(text));

// expect: 949363200000
// expect: 946767600000
// expect: NaN
// expect: NaN
// expect: 784887151000
// expect: 920829720000
// expect: 1577927045600
// expect: 819855000000
// expect: 1577934245000
// expect: NaN

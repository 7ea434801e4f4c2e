// A stray space before a dash must not make the year negative.
const d = new Date("Monday, 05-Oct -2020 09:00:00 UTC");
console.log(Number.isNaN(+d) || d.getUTCFullYear() === 2020);
// expect: true
for (const text of ["05-Oct -2020", "5 Oct -2020", "Oct 5 -2020", "Mon, 05 Oct -20"]) console.log(new Date(`${text} UTC`).getUTCFullYear());
// expect: 2020
// expect: 2020
// expect: 2020
// expect: 2020
const early = new Date(Date.UTC(-20, 9, 5));
console.log(Date.parse(early.toUTCString()) === +early); // expect: true

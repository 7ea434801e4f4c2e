const date = /(?<year>\d{4})-(?<month>\d\d)(-\d\d)?/dg;
const found = date.exec("on 2024-05, or 2025-06");
console.log(found.join("|"), found.index, date.lastIndex); // expect: 2024-05|2024|05| 3 10
console.log(found.groups.month, found.indices.groups.year.join()); // expect: 05 3,7
console.log(Object.keys(found).join()); // expect: 0,1,2,3,index,input,groups,indices
console.log(date.test(found.input), date.test(found.input), date.lastIndex); // expect: true false 0

for (const time of [0, -1, 951782400000, 8.64e15, -8.64e15]) print(new Date(time).toISOString());
print(Date.UTC(2020, 25, -3, 49), Date.UTC(99), new Date(8.64e15 + 1).getTime());
print(new Date(-1e14).toUTCString());
const local = new Date(2021, 0, 31, 15, 4, 5);
local.setMonth(1);
print(local.toDateString(), Date.parse(local.toString()) === +local);

// expect: 1970-01-01T00:00:00.000Z
// expect: 1969-12-31T23:59:59.999Z
// expect: 2000-02-29T00:00:00.000Z
// expect: +275760-09-13T00:00:00.000Z
// expect: -271821-04-20T00:00:00.000Z
// expect: 1643504400000 915148800000 NaN
// expect: Thu, 15 Feb -1199 14:13:20 GMT
// expect: Wed Mar 03 2021 true

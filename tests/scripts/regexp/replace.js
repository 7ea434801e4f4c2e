console.log("a1b22".replace(/(?<digits>\d+)/g, "<$1$<digits>$$>")); // expect: a<11$>b<2222$>
console.log("abc".replace(/x*/g, "-")); // expect: -a-b-c-
console.log("😀".replace(/(?:)/gu, "-")); // expect: -😀-
console.log("aab".replace(/a/gy, (text, index) => index)); // expect: 01b

// A callback that matches other patterns does not disturb the outer search.
console.log("ab cd".replace(/\w+/g, word => word.replace(/\w/g, "$&."))); // expect: a.b. c.d.

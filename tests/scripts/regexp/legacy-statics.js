/(b)(c)?/.test("abd");
/x/.test("no match");
console.log(RegExp.$1, RegExp.$2.length, RegExp.input); // expect: b 0 abd
console.log(RegExp.leftContext, RegExp.lastMatch, RegExp.rightContext); // expect: a b d
console.log("a1b2".replace(/(\d)/g, () => RegExp.$1 * 2)); // expect: a4b4

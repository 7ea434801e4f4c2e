console.log("a, b,c".split(/(,)\s*/).join("|")); // expect: a|,|b|,|c
console.log("a1b2c".split(/\d/y, 2).join("|")); // expect: a|b
console.log("".split(/x*/).length, "ab".split(/x*/).length); // expect: 0 2
console.log("a1b22".match(/\d+/g).join("|"), "ab".search(/b/)); // expect: 1|22 1
console.log([..."a1b2".matchAll(/[a-z](\d)/g)].map(found => found[1]).join()); // expect: 1,2

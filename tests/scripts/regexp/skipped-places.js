// A search skips what lies too far from the end, or from text that every match has.
const show = (pattern, text) => console.log(JSON.stringify(text.match(pattern)));
show(/a{1,3}$/, "aaaaa"); // expect: ["aaa"]
show(/a$|bb/, "bb....a"); // expect: ["bb"]
show(/(?:ab$)?c/, "c...."); // expect: ["c"]
show(/a(?=...$)/, "aaaaaa."); // expect: ["a"]
show(/(ab)\1$/, "ababab"); // expect: ["abab","ab"]
show(/.{2}$/u, "😀😁😂"); // expect: ["😁😂"]
show(/a$/gm, "a\n..a"); // expect: ["a","a"]
show(/a$/y, "ba"); // expect: null
show(/(^|[^x]{1,2})key/g, "key xkey abckey ke"); // expect: ["key","bckey"]
show(/[a-z]+(@(ho)st)/g, "a b@ho cc@host λ d@host"); // expect: ["cc@host","d@host"]
show(/.(?<=a.)bc/u, "x😀bc a😀bc"); // expect: ["😀bc"]
show(/\w\b-?x/, "ab cd ef-x"); // expect: ["f-x"]

// A separator is never sought at the very end.
console.log("a-b".split(/-|$/).length, RegExp.lastMatch); // expect: 2 -

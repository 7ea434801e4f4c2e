// flags: --fuel 400000
// no-stress: many searches
let text = "word ".repeat(8000), turns = 0;
while (text.length > 30000) (text = text.replace(/^\S+\s*/, "")), turns++;
while (text.length > 20000) (text = text.replace("word ", "")), turns++;
while (text.length > 10000) (text = text.replace(/word $/, "")), turns++;
console.log(turns, text.slice(0, 7)); // expect: 6000 word wo

const name = "x.".repeat(1e5) + "js";
for (let i = 0; i < 2000; i++) turns += /\.[cm]?js$/.test(name);
console.log(turns); // expect: 8000

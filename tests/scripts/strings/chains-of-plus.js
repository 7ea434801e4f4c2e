const log = [];
const noted = (name) => (log.push(name), { [Symbol.toPrimitive]: (hint) => (log.push(name + ":" + hint), name) });
print("<" + noted("a") + noted("b") + ">", log.splice(0).join()); // expect: <ab> a,a:default,b,b:default
print(noted("a") + noted("b") + "-" + noted("c"), log.splice(0).join()); // expect: ab-c a,b,a:default,b:default,c,c:default

// What comes before the first string is added as numbers.
const one = 1;
print(one + 2 + "x" + one + 2); // expect: 3x12
print("" + { valueOf: () => 7, toString: () => "seven" } + null + undefined + true + 2n + -0 + 0.5); // expect: 7nullundefinedtrue200.5
print("" + "" + "" === "", "é" + "λ" + one); // expect: true éλ1

// An operand is read before a later one assigns to it.
function reassigns(x) {
  x = x + "," + (x = "new") + "," + x;
  return x;
}
print(reassigns("old")); // expect: old,new,new

try {
  "a" + Symbol() + log.push("too late");
} catch (error) {
  print(error.name, log.length); // expect: TypeError 0
}

const long = (0, eval)("'['" + " + 1 + ','".repeat(100) + " + ']'");
print(long.length, long.slice(0, 5)); // expect: 202 [1,1,

let nested = "";
for (let i = 0; i < 200; i++) nested = "(" + nested + i % 10 + ")";
print(nested.length, nested.slice(198, 206)); // expect: 600 ((0)1)2)

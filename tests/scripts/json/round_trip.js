const show = (text) => print(JSON.stringify(JSON.parse(text)));
show('[{"a":1,"b":2},{"a":1,"a":3},{"ab":0,"2":1,"1":[]},{"a\\u0062":{},"__proto__":1}]');
show('[-0, 0.1, 1e400, 12345678901234567890, 1.5E-3, "\\ud800\\n€\\/"]');
print(JSON.stringify({ a: [undefined, , () => 1], b: undefined, get c() { return new Date(0); } }));
print(JSON.stringify({ a: [1, {}], b: 2 }, ["a"], 1).replaceAll("\n", "|"));
for (const bad of ["", "[1,]", '{"a":1,}', "01", "1.", '"\t"', "[1}", "tru"]) {
  try { print(JSON.parse(bad)); } catch (error) { print(error.name); }
}

// expect: [{"a":1,"b":2},{"a":3},{"1":[],"2":1,"ab":0},{"ab":{},"__proto__":1}]
// expect: [0,0.1,null,12345678901234567000,0.0015,"\ud800\n€/"]
// expect: {"a":[null,null,null],"c":"1970-01-01T00:00:00.000Z"}
// expect: {| "a": [|  1,|  {}| ]|}
// expect: SyntaxError
// expect: SyntaxError
// expect: SyntaxError
// expect: SyntaxError
// expect: SyntaxError
// expect: SyntaxError
// expect: SyntaxError
// expect: SyntaxError

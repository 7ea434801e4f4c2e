const exact = JSON.parse('{"big":12345678901234567890,"list":[1.0,2.0]}', function (key, value, { source }) {
  if (key === "0") this[1] = 3;
  return source === undefined ? value : JSON.rawJSON(source);
});
print(JSON.stringify(exact));
try { JSON.parse("[".repeat(100000)); } catch (error) { print(error.name); }

// expect: {"big":12345678901234567890,"list":[1.0,3]}
// expect: RangeError

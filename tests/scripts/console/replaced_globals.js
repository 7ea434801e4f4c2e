// Format specifiers do not depend on globals that a script can replace.
var parseInt = () => 7, parseFloat = null, JSON = null;
console.log("%i|%i|%f|%j", "0x1F", 3.5, "1.5e1x", { a: [1] }); // expect: 31|3|15|{"a":[1]}

const sorted = (words, options) => words.sort((a, b) => a.localeCompare(b, "en", options)).join(" ");
print(sorted(["B", "a", "Éa", "eb", "A", "z", "_x", "9", "ea", "éa", "ß", "st", "Ø", "p"]));
print(sorted(["a10", "a9", "a09b", "a"], { numeric: true }));
print("é".localeCompare("e\u0301"), "a".localeCompare("B"), "a".localeCompare("A"));
print("á".localeCompare("A", "en", { sensitivity: "base" }));

// expect: _x 9 a A B ea éa Éa eb Ø p ß st z
// expect: a a9 a09b a10
// expect: 0 -1 -1
// expect: 0

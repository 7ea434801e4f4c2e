print(Math.sumPrecise([1e308, 1e308, 0.1, -1e308, -1e308]), Math.sumPrecise([2 ** 53, 1, 5e-324]));
print(1 / Math.sumPrecise([]), 1 / Math.sumPrecise([1, -1]), Math.sumPrecise([Infinity, -Infinity]));

// expect: 0.1 9007199254740994
// expect: -Infinity Infinity NaN

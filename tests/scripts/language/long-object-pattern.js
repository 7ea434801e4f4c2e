// Any number of properties may come before the rest of an object.
const names = Array.from({ length: 300 }, (_, index) => `p${index}`);
const source = Object.fromEntries([...names, "kept", "7"].map(name => [name, 1]));
console.log(Function(`{ ${names}, [3 + 4]: seven, ...rest }`, "return rest")(source));
// expect: { kept: 1 }

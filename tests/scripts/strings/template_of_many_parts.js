// Parts are joined in groups, and short ones in runs. No border between those may show.
const values = [7, -0, 1.5, 10n, "é", "€", "", "x".repeat(127), null, { toString: () => "object" }];
const same = [1, 15, 16, 17, 31, 32, 33, 64, 100].flatMap(count => ["", "-"].map(gap => {
  const indices = Array.from({ length: count }, (_, index) => index % values.length);
  const template = indices.map(index => "${values[" + index + "]}").join(gap);
  return eval("`" + template + "`") === indices.map(index => String(values[index])).join(gap);
}));
print(same.length, same.every(Boolean)); // expect: 18 true

let changing = 1;
changing = `${changing}${changing++}${{ toString: () => changing++ }}${changing}`;
print(changing); // expect: 1123

// As a script this parses up to the `export`, with `await` a name, so its nodes get other numbers.
await (1), await (1), await (1), await (1), await (1), await (1), await (1), await (1);
await (1), await (1), await (1), await (1), await (1), await (1), await (1), await (1);
function wide(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z) {}
function make() { return new class { a; b; c; d; e; f; g; h; }; }
print(Object.keys(make()).join("")); // expect: abcdefgh
export {};

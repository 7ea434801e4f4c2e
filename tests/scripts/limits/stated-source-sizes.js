// no-stress: the sources are large
const attempt = (source) => { try { return (0, eval)(source) } catch (error) { return error.name } };
const near = (source, promised, tooMany) => print(attempt(source(promised)), attempt(source(tooMany)));

const nest = (open, core, close) => (n) => open.repeat(n) + core + close.repeat(n);
near(nest("(", "7", ")"), 1_000, 8_001); // expect: 7 SyntaxError
near(nest("[", "7", "][0]"), 1_000, 8_001); // expect: 7 SyntaxError
near(nest("{", "7", "}"), 1_000, 8_001); // expect: 7 SyntaxError
near(nest("({ a: ", "7", " }).a"), 1_000, 8_001); // expect: 7 SyntaxError
near(nest("`${", "7", "}`"), 1_000, 8_001); // expect: 7 SyntaxError
near(nest("(function () { return ", "7", " })()"), 1_000, 8_001); // expect: 7 SyntaxError
near(nest("new (class { a = ", "7", " })().a"), 1_000, 8_001); // expect: 7 SyntaxError

globalThis.one = 1;
globalThis.again = () => again;
near((n) => "one" + "+one".repeat(n - 1), 20_000, 100_002); // expect: 20000 SyntaxError
near((n) => "typeof again" + "()".repeat(n), 20_000, 100_002); // expect: function SyntaxError
near((n) => "if(!one);else ".repeat(n) + "7", 20_000, 100_002); // expect: 7 SyntaxError

const locals = (n) => {
  const names = Array.from({ length: n }, (_, i) => "v" + i);
  return `(() => { let ${names.join("=one,")}=one; return ${names.join("+")} })()`;
};
near(locals, 20_000, 65_001); // expect: 20000 SyntaxError

//! What warm programs are made of. In a template, `@` and a letter stand for a choice from the rule
//! with that letter.
//!
//! Every function has the same variables, so any template fits anywhere. Until something changes
//! them, `p`, `x`, `y`, `z`, `i` and `j` are numbers, `t` is a string, `o` and `u` are objects, `a` is
//! an array and `f` is a function. The globals are those of `prelude.js`. Nothing here recurses far,
//! since tiers may differ in how deep they can go.

pub struct Rule {
    pub letter: char,
    /// The choices that are left at the greatest depth. They lead only to such choices.
    pub simple: &'static [&'static str],
    pub nested: &'static [&'static str],
}

const fn rule(
    letter: char,
    simple: &'static [&'static str],
    nested: &'static [&'static str],
) -> Rule {
    Rule { letter, simple, nested }
}

/// The variables that each function declares after its parameters.
pub const LOCALS: &str = r#"let x = p, y = 1, z = 0.5, j = 0, t = "ab", u = o;"#;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    // A number.
    rule('n', &["x", "i", "y", "p", "j", "z", "1", "3", "@e", "o.x", "u.y", "a[j]", "loose", "lexical", "fixed"], &[
        "(@n + @n)", "(@n - @n)", "(@n * @n)", "(@n @+ @n)", "(@n @+ @n)", "(@n @+ @e)", "(@e @+ @n)",
        "((@n @+ @n) | 0)", "(-(@n))", "(~@n)", "(+(@n))", "(@N++)", "(--@N)", "(@N @+= @n)", "(@b ? @n : @n)",
        "(@n || @n)", "(@o?.@k ?? @n)", "@o.@k", "@o.@k", "@o.@k", "@o[@K]", "@a[@i]", "@a[@i]", "@a.length",
        "@o.m(@n)", "@o.m(@n)", "@o.bump()", "@f(@n)", "@f(@n)", "@f(@n, @n)", "@f.call(@o, @n)", "@f.apply(@o, @a)",
        "@h(@n, @o, @a, @f, i)", "@h(@n, o, a, f, i)", "tick(@n)", "add(@n, @n)", "total(@n, ...@a)", "second(@n, @n)",
        "Math.@m(@n)", "Math.@M(@n, @n)", "@s.length", "@s.charCodeAt(@i)", "@a.indexOf(@n)", "(map.get(@i) ?? 0)",
        "(weak.get(@o)?.x ?? 0)", "@a.reduce((x, y) => @n, 0)", "(() => @n)()", "((x, y = 2) => @n)(@n)",
        "(({ x, y = 5 }) => @n)(@o)", "(([x, y]) => @n)(@a)", "upTo(@i).next().value", "Number(BigInt(i) @+ 3n)",
    ]),
    // A number at an edge.
    rule('e', &[
        "0", "-1", "2", "31", "32", "-0", "0.5", "-1.5", "255", "65536", "46341", "1073741824", "2147483647",
        "-2147483648", "2147483648", "4294967295", "4294967296", "9007199254740991", "1e21", "1e308", "5e-324", "NaN",
        "Infinity", "-Infinity", "(2147483640 + i)", "(-2147483640 - i)", "(6 - i)", "(i / 4)", "(i << 28)",
    ], &[]),
    rule('+', &["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"], &[]),
    rule('<', &["<", "<=", ">", ">=", "===", "!==", "==", "!="], &[]),
    rule('m', &["floor", "abs", "sqrt", "ceil", "round", "trunc", "sign", "fround", "clz32"], &[]),
    rule('M', &["min", "max", "imul", "pow"], &[]),
    // Where a number is kept.
    rule('N', &["x", "y", "z", "x", "y", "p", "o.x", "u.@k", "a[j]", "loose", "lexical"], &["@o.@k", "@a[@i]", "@o[@K]"]),
    // An index.
    rule('i', &["j", "0", "i & 3", "i % 5", "1", "3", "i - 6", "i >> 3", "x & 3", "y"], &[]),
    // A key, as a name and as a value.
    rule('k', &["x", "y", "x", "z", "size"], &[]),
    rule('K', &["'@k'", "'@k'", "(i & 1 ? 'x' : 'y')", "symbol", "j", "t"], &[]),
    // A condition.
    rule('b', &["i & 1", "i > 5", "x @< y", "i % 3 === 0", "x", "z @< i"], &[
        "@n @< @n", "@n @< @e", "@s @< @s", "@o === @o", "!(@b)", "(@b) && (@b)", "(@b) || (@b)", "@K in @o",
        "(@i) in @a", "@o instanceof @C", "typeof @n === 'number'", "@n == null", "Base.has(@o)",
        "Object.is(@n, -0)", "Array.isArray(@a)", "Object.hasOwn(@o, @K)", "map.has(@n)",
    ]),
    // A string.
    rule('s', &["t", "'key'", "'\\u03c0r'"], &["(@s + @n)", "`${@n}:${@s}`", "(typeof @n)", "@s.slice(@i)", "(@s[@i] ?? '')", "String(@n)"]),
    // An object, a lasting one, a constructor and a prototype.
    rule('o', &["o", "o", "u", "@O", "@O", "mixed[i & 3]"], &[
        "new @C(@n, @n)", "({ x: @n, y: @n, m: f })", "({ __proto__: parent, x: @n, y: 1 })", "({ ...@o, __proto__: parent })",
        "(@b ? @o : @o)", "mark(new @C(i, 1))",
    ]),
    rule('O', &["o0", "o1", "o2", "o3"], &[]),
    rule('C', &["Point", "Legacy"], &[]),
    rule('P', &["parent", "Point.prototype", "Base.prototype", "Legacy.prototype", "parent", "Object.prototype"], &[]),
    // Anything that a site reads properties from.
    rule('H', &["o", "@O", "@P", "@P", "u"], &[]),
    // An array, and a lasting one.
    rule('a', &["a", "a", "@A"], &["[@n, @n, @n]", "@a.map(x => @n)", "@a.filter(x => @b)", "[...@a]", "@a.slice(1)"]),
    rule('A', &["ints", "doubles", "typed"], &[]),
    rule('T', &["Float64Array", "Uint8Array", "Int8Array", "Uint32Array", "Float32Array", "Uint8ClampedArray", "Int16Array"], &[]),
    // A function, a lasting one, and one to put in its place.
    rule('f', &["f", "f", "@F"], &["(x => @n)", "(y => x += y)", "(@b ? @f : @f)", "add.bind(null, @n)"]),
    rule('F', &["f0", "f1", "f2"], &[]),
    rule('r', &[
        "(a => a - 1)", "mark(a => a / 2)", "counter(@e)", "(() => @w)", "Math.abs", "add", "second", "total", "String",
        "add.bind(null, @e)", "function () { return this?.y; }", "(a => { throw mark({ a }); })", "upTo", "Point",
        "(a => tick(a))", "new Proxy(add, { apply: (_, self, all) => all.length })", "(async a => a)",
    ], &[]),
    // A value that a site has not seen.
    rule('w', &[
        "0.25", "2147483647", "-2147483648", "-0", "NaN", "4294967296", "'7'", "'text'", "undefined", "null", "true", "5n",
        "symbol", "mark({ valueOf: () => tick(2) })", "[8]",
    ], &[]),
    // A statement.
    rule('S', &["x = @n;", "y += @n;", "z = @n;", "@N = @n;", "@N @+= @n;", "note(@n);", "@N++;"], &[
        "x = @n;", "y = @n;", "@N = @n;", "@o.@k = @n;", "@a[@i] = @n;", "u = @o;", "t = @s.slice(-9);", "[x, y] = [y, @n];", "({ x, y } = @o);",
        "if (@b) { @B }", "if (@b) { @B } else { @B }", "if (i === @t) { @B }", "if (i === @t) { @c }",
        "for (let j = 0; j < 4; j++) { @B }", "for (let j = 0; j < a.length && j < 6; j++) { y += a[j]; @B }",
        "for (let j = 3; j >= 0; j--) { if (@b) continue; @B if (@b) break; }",
        "for (const z of @I) { y += z; if (@b) break; x = @n; }", "for (const t in @o) { y += u[t] === undefined ? 1 : t.length; }",
        "switch (@n) { case 0: @S case 1: @S break; case 2: case 3: @S break; default: @S }",
        "try { @B } catch (error) { note(error); @S }", "try { @S if (@b) throw @n; @S } catch (z) { y = z; @S }",
        "try { @B } finally { @S }", "do try { if (@b) break; @S } finally { y++; } while (false);",
        "{ const outer = @n; { let y = outer; const g = () => y++; @B x = g() + y; } }",
        "{ const all = []; for (let j = 0; j < 3; j++) all[j] = () => j + @n; x++; y = all[i % 3](); }",
        "{ const pair = { x: @n, y: @n }; @S pair.x += y; if (i === @t) kept = mark(pair); x = pair.x - pair.y; }",
        "{ let count = @n; const g = () => ++count; g(); @S if (i === @t) f1 = mark(g); y = count; }",
        "{ const it = (function* () { try { x = yield @n; @S yield y; } finally { y++; } })(); y = it.next().value; it.@g(i); }",
        "(async () => { @S y = await @n; note(x, y); })().catch(note);",
        "@a.forEach((z, j) => { @S });", "a.push(@n); x = a.pop();", "map.set(@i, @n);", "map.set(9, mark([x]));", "weak.set(@o, mark({ x: i }));",
        "kept = mark({ x: @n });", "o.link = mark({ x: i, link: kept });", "kept = (held => () => held)(mark([x]));",
        "if (i === @t) { const held = take(); y += held?.x ?? 0; gc(); census(); }",
        "if (i === @t) { const held = { x: @n }; try { collectAndThrow(); } catch { y = held.x; } }",
        "if (i === @t) letGo(takeSpare());", "{ let count = @n; const g = () => ++count; dive(i * 9); y = g() + count; }",
        "if (i === @t) { const held = take(); gc(); census(); note(held); }",
    ]),
    rule('B', &["@S"], &["@S @S", "@S @S @S"]),
    rule('g', &["next", "next", "return"], &[]),
    // Something to iterate.
    rule('I', &["a", "@A", "upTo(3)", "steps(3)", "map.keys()", "a.values()"], &[]),
    // A turn by which sites are warm.
    rule('t', &["5", "7", "6", "11", "17"], &[]),
    // How a function ends.
    rule('R', &["return x + y;", "note(x, y, z, t); return @n;", "return @n;", "note(x, y); return z;"], &[]),
    // A change under a warm site.
    rule('c', &[
        // Types.
        "p = @w;", "x = @w;", "y = @e;", "p = @e;", "@H.@k = @w;", "@H.@k = @e;", "o = @O;", "u = @w;", "t = @w;",
        // Shapes.
        "@H.extra = 1;", "delete @H.@k;", "delete @H.m;", "@H[0] = 1;", "@H[symbol] = 2;", "Object.@z(@O);", "Object.@z(parent);",
        "o = { y: 1, x: 2, m: f0 };", "for (let n = 0; n < 140; n++) @O['k' + n] = n;",
        "Object.defineProperty(@H, '@k', { __proto__: null, @d, configurable: true });",
        "Object.defineProperty(@H, '@k', { __proto__: null, @d, configurable: true });",
        "o = new Proxy(o, { get: (target, key) => tick(target[key]) });", "o = @w;",
        // Prototypes.
        "@P.@k = @e;", "@H.m = @r;", "@P.m = @r;", "@P.bump = @r;", "Object.setPrototypeOf(@O, @P);", "Object.setPrototypeOf(@O, null);",
        "Object.setPrototypeOf(@C.prototype, mark({ z: 0.5, size: 9, m: add }));", "Legacy.prototype = mark({ z: 2, m: second });",
        "Object.setPrototypeOf(parent, new Proxy({}, { get: () => 11, has: () => true }));", "Object.setPrototypeOf(Point, Legacy);",
        "Object.defineProperty(@C, Symbol.hasInstance, { value: () => true });", "Object.prototype.valueOf = () => 13;",
        // Elements.
        "a[@i] = @w;", "@A[@i] = @w;", "a[1] = 0.5;", "delete a[1];", "a.length = @l;", "ints.length = @l;", "a[9] = 1;", "a.push(@w);",
        "a.shift();", "Object.@z(a);", "a = @A;", "a = new @T([1, 200, -3, 4.5]);", "typed = new @T(typed);", "typed.buffer.transfer();",
        "a = typed = new Int32Array(new ArrayBuffer(16, { maxByteLength: 32 }));", "typed.buffer.resize(@l * 4);", "a = 'text';",
        "a = (function () { return arguments; })(1, 2, 3);", "Array.prototype[@l] = 21;", "Object.prototype[@l] = 22;",
        "Object.defineProperty(a, 1, { __proto__: null, @d, configurable: true });", "Object.setPrototypeOf(a, [31, 32, 33, 34, 35]);",
        "a[Symbol.iterator] = () => steps(2);", "Array.prototype[Symbol.iterator] = () => upTo(2);",
        "Object.getPrototypeOf([].values()).next = () => ({ done: true });", "Object.getPrototypeOf([].values()).return = () => (note('left'), {});",
        "Object.getPrototypeOf(upTo.prototype).next = () => ({ done: true });", "a.constructor = { [Symbol.species]: Object };",
        // Callees.
        "f = @r;", "f = @r;", "@F = @r;", "@F = @r;", "f = @w;", "second = @r;", "@h = @r;", "Math.@m = @r;", "Math.@M = @r;", "Legacy = Point;",
        "Point = function (x) { return { y: x, x: 1, m: f0 }; };", "f.call = second;", "Array.prototype.map = Array.prototype.filter;",
        "String.prototype.charCodeAt = second;", "Map.prototype.get = second;",
        // Globals.
        "loose = @w;", "lexical = @w;", "loose = @e;", "delete globalThis.loose;", "globalThis.late = 1;",
        "Object.defineProperty(globalThis, 'loose', { __proto__: null, @d, configurable: true });",
        "delete globalThis.loose; Object.prototype.loose = 4;", "(0, eval)('var loose = 0.5');", "globalThis.Math = { __proto__: Math, floor: second };",
        // Lifetimes.
        "reset();", "@O = mark({ __proto__: parent, y: 1, x: 2 }); mixed[i & 3] = o3;", "kept = null;", "gc();",
    ], &[]),
    rule('z', &["freeze", "seal", "preventExtensions"], &[]),
    rule('l', &["1", "0", "4", "2", "6"], &[]),
    // The rest of a property's descriptor.
    rule('d', &[
        "get() { return 12; }", "get() { return tick(this._held); }, set(value) { this._held = value; }", "value: 14, writable: false",
        "set(value) { note('set', value); }", "get() { throw mark(new RangeError('no')); }", "value: 0.5, writable: true, enumerable: false",
    ], &[]),
];

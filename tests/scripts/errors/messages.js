// The messages are those that V8 gives.
const show = (fail) => { try { fail(); } catch (error) { console.log(String(error)); } };
const total = 7, o = { a: {}, n: null, f() { return 1 } }, u = undefined, arr = [1], key = "k", s = Symbol("s"), fr = Object.freeze({ x: 1 });
class P { #x = 1; static g(o) { return o.#x } static s(o) { o.#x = 1 } }
show(() => { const [first] = total }); // expect: TypeError: total is not iterable
show(() => { const [first] = u }); // expect: TypeError: u is not iterable
show(() => { (([a]) => a)(total) }); // expect: TypeError: number 7 is not iterable (cannot read property Symbol(Symbol.iterator))
show(() => { (([a]) => a)() }); // expect: TypeError: undefined is not iterable (cannot read property Symbol(Symbol.iterator))
show(() => { const { x } = u }); // expect: TypeError: Cannot destructure property 'x' of 'u' as it is undefined.
show(() => { const { x } = o.n }); // expect: TypeError: Cannot destructure property 'x' of 'o.n' as it is null.
show(() => { const {} = u }); // expect: TypeError: Cannot destructure 'u' as it is undefined.
show(() => { (({ x }) => x)() }); // expect: TypeError: Cannot destructure property 'x' of 'undefined' as it is undefined.
show(() => { (({ x }) => x)(null) }); // expect: TypeError: Cannot destructure property 'x' of 'object null' as it is null.
show(() => { const { a: { b: { c } } } = o }); // expect: TypeError: Cannot read properties of undefined (reading 'c')
show(() => { for (const x of total); }); // expect: TypeError: total is not iterable
show(() => { for (const x of o.f()); }); // expect: TypeError: o.f is not a function or its return value is not iterable
show(() => [...u]); // expect: TypeError: u is not iterable
show(() => [...total]); // expect: TypeError: total is not iterable
show(() => new Map(5)); // expect: TypeError: number 5 is not iterable (cannot read property Symbol(Symbol.iterator))
show(() => new Map([1])); // expect: TypeError: Iterator value 1 is not an entry object
show(() => new Set({})); // expect: TypeError: object is not iterable (cannot read property Symbol(Symbol.iterator))
show(() => Array.from(u)); // expect: TypeError: undefined is not iterable (cannot read property Symbol(Symbol.iterator))
show(() => o.a.b.c); // expect: TypeError: Cannot read properties of undefined (reading 'c')
show(() => o.a.b[key]); // expect: TypeError: Cannot read properties of undefined (reading 'k')
show(() => { o.a.b.c = 1 }); // expect: TypeError: Cannot set properties of undefined (setting 'c')
show(() => o.a.b()); // expect: TypeError: o.a.b is not a function
show(() => o.a[key]()); // expect: TypeError: o.a[key] is not a function
show(() => arr[0]()); // expect: TypeError: arr[0] is not a function
show(() => o.f(1, 2).g(3)); // expect: TypeError: o.f(...).g is not a function
show(() => o.f()()); // expect: TypeError: o.f(...) is not a function
show(() => o?.a.b()); // expect: TypeError: o?.a.b is not a function
show(() => o.catch()); // expect: TypeError: o.catch is not a function
show(() => total()); // expect: TypeError: total is not a function
show(() => new total); // expect: TypeError: total is not a constructor
show(() => new o.f()); // expect: TypeError: o.f is not a constructor
show(() => arr.map(u)); // expect: TypeError: undefined is not a function
show(() => arr.map({})); // expect: TypeError: #<Object> is not a function
show(() => [].reduce((a, b) => a)); // expect: TypeError: Reduce of empty array with no initial value
show(() => { "use strict"; fr.x = 2 }); // expect: TypeError: Cannot assign to read only property 'x' of object '#<Object>'
show(() => { "use strict"; fr.y = 2 }); // expect: TypeError: Cannot add property y, object is not extensible
show(() => { "use strict"; delete fr.x }); // expect: TypeError: Cannot delete property 'x' of #<Object>
show(() => { "use strict"; ({ get g() {} }).g = 2 }); // expect: TypeError: Cannot set property g of #<Object> which has only a getter
show(() => { "use strict"; "str".x = 2 }); // expect: TypeError: Cannot create property 'x' on string 'str'
show(() => { "use strict"; "str"[0] = 2 }); // expect: TypeError: Cannot assign to read only property '0' of string 'str'
show(() => { "use strict"; new Proxy({}, { set() {} }).x = 2 }); // expect: TypeError: 'set' on proxy: trap returned falsish for property 'x'
show(() => Object.freeze([1]).push(2)); // expect: TypeError: Cannot add property 1, object is not extensible
show(() => Object.freeze([1]).pop()); // expect: TypeError: Cannot delete property '0' of [object Array]
show(() => Object.freeze([2, 1]).sort()); // expect: TypeError: Cannot assign to read only property '0' of object '[object Array]'
show(() => Object.defineProperty(fr, "x", { value: 3 })); // expect: TypeError: Cannot redefine property: x
show(() => Object.defineProperty(fr, "y", { value: 3 })); // expect: TypeError: Cannot define property y, object is not extensible
show(() => Object.defineProperty(1, "y", {})); // expect: TypeError: Object.defineProperty called on non-object
show(() => Object.defineProperty({}, "y", 1)); // expect: TypeError: Property description must be an object: 1
show(() => Object.defineProperty({}, "y", { get: 1 })); // expect: TypeError: Getter must be a function: 1
show(() => Object.keys(u)); // expect: TypeError: Cannot convert undefined or null to object
show(() => Object.create(1)); // expect: TypeError: Object prototype may only be an Object or null: 1
show(() => Object.setPrototypeOf(fr, {})); // expect: TypeError: #<Object> is not extensible
show(() => Object.fromEntries([1])); // expect: TypeError: Iterator value 1 is not an entry object
show(() => Reflect.ownKeys(1)); // expect: TypeError: Reflect.ownKeys called on non-object
show(() => { total = 1 }); // expect: TypeError: Assignment to constant variable.
show(() => { z; let z }); // expect: ReferenceError: Cannot access 'z' before initialization
show(() => nope); // expect: ReferenceError: nope is not defined
show(() => "a" in total); // expect: TypeError: Cannot use 'in' operator to search for 'a' in 7
show(() => o instanceof total); // expect: TypeError: Right-hand side of 'instanceof' is not an object
show(() => o instanceof o); // expect: TypeError: Right-hand side of 'instanceof' is not callable
show(() => s + ""); // expect: TypeError: Cannot convert a Symbol value to a string
show(() => +s); // expect: TypeError: Cannot convert a Symbol value to a number
show(() => 1n + 1); // expect: TypeError: Cannot mix BigInt and other types, use explicit conversions
show(() => +1n); // expect: TypeError: Cannot convert a BigInt value to a number
show(() => BigInt(1.5)); // expect: RangeError: The number 1.5 cannot be converted to a BigInt because it is not an integer
show(() => BigInt("x")); // expect: SyntaxError: Cannot convert x to a BigInt
show(() => BigInt(u)); // expect: TypeError: Cannot convert undefined to a BigInt
show(() => 1n / 0n); // expect: RangeError: Division by zero
show(() => JSON.stringify(1n)); // expect: TypeError: Do not know how to serialize a BigInt
show(() => JSON.parse("")); // expect: SyntaxError: Unexpected end of JSON input
show(() => Object.create(null) + ""); // expect: TypeError: Cannot convert object to primitive value
show(() => P()); // expect: TypeError: Class constructor P cannot be invoked without 'new'
show(() => Map()); // expect: TypeError: Constructor Map requires 'new'
show(() => new Promise(1)); // expect: TypeError: Promise resolver 1 is not a function
show(() => new Symbol()); // expect: TypeError: Symbol is not a constructor
show(() => P.g({})); // expect: TypeError: Cannot read private member #x from an object whose class did not declare it
show(() => P.s({})); // expect: TypeError: Cannot write private member #x to an object whose class did not declare it
show(() => { class A extends total {} }); // expect: TypeError: Class extends value 7 is not a constructor or null
show(() => { new class extends P { constructor() { this.x } } }); // expect: ReferenceError: Must call super constructor in derived class before accessing 'this' or returning from derived constructor
show(() => { new class extends P { constructor() { super(); super() } } }); // expect: ReferenceError: Super constructor may only be called once
show(() => Map.prototype.get.call({})); // expect: TypeError: Method Map.prototype.get called on incompatible receiver #<Object>
show(() => Date.prototype.getTime.call({})); // expect: TypeError: this is not a Date object.
show(() => String.prototype.trim.call(u)); // expect: TypeError: String.prototype.trim called on null or undefined
show(() => Array.prototype.map.call(u)); // expect: TypeError: Array.prototype.map called on null or undefined
show(() => new WeakMap().set(1, 1)); // expect: TypeError: Invalid value used as weak map key
show(() => new WeakSet().add(1)); // expect: TypeError: Invalid value used in weak set
show(() => new WeakRef(1)); // expect: TypeError: WeakRef: invalid target
show(() => new Proxy(1, 1)); // expect: TypeError: Cannot create proxy with a non-object as target or handler
show(() => { const r = Proxy.revocable({}, {}); r.revoke(); r.proxy.x }); // expect: TypeError: Cannot perform 'get' on a proxy that has been revoked
show(() => new Array(-1)); // expect: RangeError: Invalid array length
show(() => "a".repeat(-1)); // expect: RangeError: Invalid count value: -1
show(() => (1).toFixed(200)); // expect: RangeError: toFixed() digits argument must be between 0 and 100
show(() => (1).toString(1)); // expect: RangeError: toString() radix argument must be between 2 and 36
show(() => new Date(NaN).toISOString()); // expect: RangeError: Invalid time value
show(() => "a".replaceAll(/a/, "")); // expect: TypeError: String.prototype.replaceAll called with a non-global RegExp argument
show(() => "a".matchAll(/a/)); // expect: TypeError: String.prototype.matchAll called with a non-global RegExp argument
show(() => "a".startsWith(/a/)); // expect: TypeError: First argument to String.prototype.startsWith must not be a regular expression
show(() => decodeURIComponent("%")); // expect: URIError: URI malformed
show(() => { function* g() { i.next() } const i = g(); i.next() }); // expect: TypeError: Generator is already running
show(() => String.fromCodePoint(-1)); // expect: RangeError: Invalid code point -1
show(() => total`x`); // expect: TypeError: total is not a function
show(() => o
  .f(1, 2) // a comment
  .nope()); // expect: TypeError: o.f(...).nope is not a function

// A copy that starts simply must go on correctly once it meets a setter.
const source = { a: 1, b: 2, c: 3, d: 4 };
const target = { a: 0, set b(value) { print("set", value); delete source.c; source.d = 40; } };
Object.assign(target, null, source, "xy");
print(Object.keys(target).join(), target.a, target.d);
// expect: set 2
// expect: 0,1,a,b,d 1 40

try { Object.assign(Object.create(Object.freeze({ a: 1 })), { a: 2 }); } catch (error) { print(error.name); }
// expect: TypeError

// The call that compiles a function keeps what it was given.
function count(first, ...rest) { return [first.id, rest.length, arguments[rest.length].id]; }
const many = Array(50000).fill({ id: "last" });
print(count({ id: "first" }, ...many).join()); // expect: first,50000,last

function missing(a, b, c, d, e, f, g) { return [a.id, typeof g]; }
print(missing({ id: 1 }).join()); // expect: 1,undefined

function Made(part) { this.part = part; }
const made = Reflect.construct(Made, [{ id: 2 }], class Target {});
print(made.constructor.name, made.part.id); // expect: Target 2

const object = { get size() { return this.held.id; }, set size(id) { this.held = { id }; } };
object.size = 3;
print(object.size, Object.getOwnPropertyDescriptor(object, "size").get.name); // expect: 3 get size

const describe = it => `${it.name} ${it.length} ${it}`;
const arrow = async (a, b = 1) => { return a + b; }, before = describe(arrow);
arrow(3).then(sum => { print(sum, before === describe(arrow)); }); // expect: 4 true

// The error for a cycle names the property that closes it.
const tree = { child: {} }; tree.child.owner = tree;
try { JSON.stringify(tree); } catch (e) { console.log(e.name, e.message.includes("owner")); }
// expect: TypeError true
const long = { list: [{ a: { skipped: { b: new (class Node {})() } } }] };
long.list[0].a.skipped.b.back = long.list;
try { JSON.stringify(long); } catch (e) { console.log(e.message); }
// expect: Converting circular structure to JSON
// expect:     --> starting at object with constructor 'Array'
// expect:     |     index 0 -> object with constructor 'Object'
// expect:     |     property 'a' -> object with constructor 'Object'
// expect:     |     ...
// expect:     |     property 'b' -> object with constructor 'Node'
// expect:     --- property 'back' closes the circle

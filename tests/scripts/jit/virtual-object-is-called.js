// The site has only ever called a function, and then meets an object that was never allocated.
const apply = (f) => f();
const one = () => 1;
for (let i = 0; i < 10; i++) apply(one);
function attempt() {
  try {
    return apply({});
  } catch (error) {
    return error.name;
  }
}
console.log([attempt(), attempt(), attempt(), attempt(), attempt()].join());
// expect: TypeError,TypeError,TypeError,TypeError,TypeError

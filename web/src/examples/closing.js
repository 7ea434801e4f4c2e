function outer() {
  let secret = 1;
  const inner = () => secret;
  secret = 2;
  return inner;
}

let reveal = outer();
console.log(reveal());

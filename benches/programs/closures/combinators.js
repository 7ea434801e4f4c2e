// A parser built from combinators, which evaluates arithmetic.
const SIZE = 700;

const satisfy = (test) => (text, at) =>
  at < text.length && test(text[at]) ? { value: text[at], next: at + 1 } : null;
const oneOf = (letters) => satisfy((letter) => letters.includes(letter));
const succeed = (value) => (_, next) => ({ value, next });
const either = (first, second) => (text, at) => first(text, at) ?? second(text, at);
const then = (parser, follow) => (text, at) => {
  const found = parser(text, at);
  return found && follow(found.value)(text, found.next);
};

function chain(operand, operators, apply) {
  const rest = (left) =>
    either(
      then(operators, (sign) => then(operand, (right) => rest(apply(sign, left, right)))),
      succeed(left),
    );
  return then(operand, rest);
}

const digit = then(oneOf("0123456789"), (letter) => succeed(Number(letter)));
const group = then(oneOf("("), () => then(sum, (value) => then(oneOf(")"), () => succeed(value))));
const product = chain(either(digit, group), oneOf("*"), (_, a, b) => (a * b) % 9973);
const sum = chain(product, oneOf("+-"), (sign, a, b) => (sign === "+" ? a + b : a - b));

const formula = "(1+2*3)*(4-5*(6+7))+8*9+".repeat(10);
let checksum = 0;
for (let round = 0; round < SIZE; round++) checksum += sum(formula + round % 10, 0).value;
console.log(checksum);

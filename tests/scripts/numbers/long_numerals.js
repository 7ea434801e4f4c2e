// A numeral may be of any length, and its last figure can still break a tie.
const zeros = "0".repeat(5000);
console.log(Number(`9007199254740993.${zeros}`), Number(`9007199254740993.${zeros}1`));
console.log(Number(`${zeros}1${zeros}e-5000`), Number(`.${zeros}25e5001`), parseFloat(`1e${zeros}2x`));
console.log(Number(`0x${zeros}ff`), Number(`0b1${zeros}`), parseInt(`-${zeros}17`), Number(`1e${"9".repeat(30)}`));
console.log(JSON.parse(`-1.5${zeros}`), BigInt(` -${zeros}12 `), Number(`1${zeros}x`));
console.log((2.5).toPrecision(1), (1.005).toPrecision(3), (0.1).toPrecision(20), (5e-324).toExponential(3));
// expect: 9007199254740992 9007199254740994
// expect: 1 2.5 100
// expect: 255 Infinity -17 Infinity
// expect: -1.5 -12n NaN
// expect: 3 1.00 0.10000000000000000555 4.941e-324

print(parseInt(" -0x1fz"), parseInt(1e21), parseInt("9".repeat(25)), parseInt("z", 37));
print(parseFloat("1.e"), parseFloat("-.5e1x"), parseFloat("."), parseFloat("Infinityx"));
print(Math.round(0.49999999999999994), 1 / Math.round(-0.5), 1 / Math.ceil(-0.1), Math.floor(-1.5));
print(1 / Math.max(-0, 0), 1 / Math.min(0, -0), Math.max(1, NaN, 2), Math.abs(-(2 ** 31)));
print(String(BigInt.asIntN(8, 255n)), String(BigInt.asUintN(70, -1n)));

// expect: -31 1 1e+25 NaN
// expect: 1 -5 NaN Infinity
// expect: 0 -Infinity -Infinity -2
// expect: Infinity -Infinity NaN 2147483648
// expect: -1 1180591620717411303423

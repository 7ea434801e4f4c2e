print((2.5).toPrecision(1), (1.005).toPrecision(3), (99.95).toPrecision(3), (0).toPrecision(3));
print((1e-7).toPrecision(2), (123456).toExponential(), (-1.25).toExponential(1), (999).toPrecision(2));
print((0.5).toFixed(0), (1.005).toFixed(2), (-1e-9).toFixed(2), (1e21).toFixed(1));
print((255.5).toString(16), (-0.1).toString(3), (2 ** 40).toString(36), (0).toString(2));
print((-1234567.8915).toLocaleString("en-US"), (0.9996).toLocaleString("en-US"), 1234567n.toLocaleString("en-US"));

// expect: 3 1.00 100 0.00
// expect: 1.0e-7 1.23456e+5 -1.3e+0 1.0e+3
// expect: 1 1.00 -0.00 1e+21
// expect: ff.8 -0.0022002200220022002200220022002201 e13wu1og 0
// expect: -1,234,567.892 1 1,234,567

console.log([0.5, 1.5, 2.5, -0.5, -0, 1e-300].map((x) => x.toFixed(0)).join()); // expect: 1,2,3,-1,0,0
console.log([1.005, 0.125, -0.001, 99.995, 2 ** 51 + 0.5].map((x) => x.toFixed(2)).join()); // expect: 1.00,0.13,-0.00,100.00,2251799813685248.50
console.log((0.1).toFixed(19), (1.5).toFixed(19), (2.5).toFixed(19), NaN.toFixed(1)); // expect: 0.1000000000000000056 1.5000000000000000000 2.5000000000000000000 NaN
console.log([9.995, 9.996, 12.25, 100].map((x) => x.toPrecision(3)).join(), (-12.5).toExponential(1)); // expect: 9.99,10.0,12.3,100 -1.3e+1

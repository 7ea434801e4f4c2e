// A remainder is exact however large the quotient.
console.log((1e+308) % (1.2345e-300)); // expect: 3.492662063181359e-301
console.log((-1.7976931348623157e+308) % (3)); // expect: -2
console.log((1e+300) % (5e-324)); // expect: 0
console.log((1e+300) % (3e-320)); // expect: 1.316e-320
console.log((1.6069380442589903e+60) % (-7.25)); // expect: 1.5
console.log((-1.2676506002282294e+30) % (2)); // expect: -0
console.log((1e+22) % (0.1)); // expect: 0.08768742176060307
console.log((1e-200) % (7e-310)); // expect: 2.81813320919584e-310

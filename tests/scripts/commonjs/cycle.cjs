console.log(require("./parts/even.cjs").isEven(10), require("./parts/odd.cjs").sawDone); // expect: true false

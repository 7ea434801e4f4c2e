(async () => {
  const first = await import("./parts/counter.mjs");
  console.log(first === (await eval("import('./parts/counter.mjs')"))); // expect: true
  console.log(first === (await Function("return import('./parts/../parts/counter.mjs')")())); // expect: true
  const data = await import("./parts/data.json", { with: { type: "json" } });
  console.log(data.default.sizes); // expect: [ 1, 2 ]

  const failure = (...args) => import(args[0], args[1]).catch((error) => error);
  console.log((await failure("./parts/throws.mjs")) === (await failure("./parts/throws.mjs"))); // expect: true
  console.log((await failure("./absent.mjs")).message); // expect: Cannot import "./absent.mjs": there is no such file
  console.log((await failure("./parts/data.json", { with: { type: "css" } })).name); // expect: TypeError
})();

const twice = { then(resolve, reject) { resolve("first"); reject("second"); } };
(async () => {
  print((await Promise.all([1, Promise.resolve(2), twice])).join());
  print((await Promise.allSettled([Promise.reject(0), 1])).map(each => each.status).join());
  print(await Promise.any([Promise.reject(1), Promise.reject(2)]).catch(error => error.errors.join()));
  print(await Promise.race([new Promise(() => {}), "quick"]).finally(() => "ignored"));
})();
// expect: 1,2,first
// expect: rejected,fulfilled
// expect: 1,2
// expect: quick

const open = (name) => ({ [Symbol.asyncDispose]: async () => console.log(await name) });

await using last = open("module");
try {
  await using first = open("first"), rejects = { [Symbol.asyncDispose]: () => Promise.reject("no") };
  using plain = { [Symbol.dispose]: () => console.log("plain") };
} catch (error) {
  console.log(error);
}
for (await using item of [open("item")]) console.log("turn");
// expect: plain
// expect: first
// expect: no
// expect: turn
// expect: item
// expect: module

// Format specifiers, groups, counters and tables.
console.log("%s|%s|%s|%d|%i|%f|%j|%O|%c|%%|%x", "a", -0, { a: { b: 1 } }, "0x10", "7.9px", "1.5e1x", { a: [1] }, [1], "red", "rest");
console.log("%s %s %d", { toString: () => "mine" }, 5n);
console.log("100%% alone");
console.log();
console.log("", "");
console.group("outer");
console.info("a\nb");
console.group();
console.debug({ a: 1 });
console.groupEnd();
console.groupEnd();
console.groupEnd();
console.count();
console.count("x");
console.count();
console.countReset();
console.count();
console.table([{ a: 1, b: "x" }, { b: [1, 2], c: { d: 1 } }, 5]);
console.table({ row: { a: 1, b: 2 } }, ["b"]);
console.table(new Map([["k", 1]]));
console.table("plain");
// expect: a|-0|{ a: [Object] }|16|7|15|{"a":[1]}|[ 1 ]||%|%x rest
// expect: mine 5n %d
// expect: 100%% alone
// expect:
// expect:  
// expect: outer
// expect:   a
// expect:   b
// expect:     { a: 1 }
// expect: default: 1
// expect: x: 1
// expect: default: 2
// expect: default: 1
// expect: ┌─────────┬───┬──────────┬──────────┬────────┐
// expect: │ (index) │ a │ b        │ c        │ Values │
// expect: ├─────────┼───┼──────────┼──────────┼────────┤
// expect: │ 0       │ 1 │ 'x'      │          │        │
// expect: │ 1       │   │ [ 1, 2 ] │ { d: 1 } │        │
// expect: │ 2       │   │          │          │ 5      │
// expect: └─────────┴───┴──────────┴──────────┴────────┘
// expect: ┌─────────┬───┐
// expect: │ (index) │ b │
// expect: ├─────────┼───┤
// expect: │ row     │ 2 │
// expect: └─────────┴───┘
// expect: ┌───────────────────┬─────┬────────┐
// expect: │ (iteration index) │ Key │ Values │
// expect: ├───────────────────┼─────┼────────┤
// expect: │ 0                 │ 'k' │ 1      │
// expect: └───────────────────┴─────┴────────┘
// expect: plain

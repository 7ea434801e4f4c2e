function* naturals() {
  try { for (let count = 1; ; count++) yield count; } finally { print("closed"); }
}
print(naturals().drop(1).filter(n => n % 2).flatMap(n => [n, -n]).take(3).toArray().join());
// expect: closed
// expect: 3,-3,5
print(Iterator.concat([1, 2], new Set([3, 4])).windows(3).toArray().join(" "));
// expect: 1,2,3 2,3,4
print(Iterator.zip([[1, 2], ["a"]], { mode: "longest", padding: [0, "-"] }).toArray().join(" "));
// expect: 1,a 2,-

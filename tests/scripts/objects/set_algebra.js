const left = new Set([1, 2, 3]), right = new Map([[3, "c"], [4, "d"]]);
for (const name of ["union", "intersection", "difference", "symmetricDifference"]) {
  print([...left[name](right)].join());
}
// expect: 1,2,3,4
// expect: 3
// expect: 1,2
// expect: 1,2,4
print(left.isSubsetOf(right), left.isSupersetOf(new Set([2])), left.isDisjointFrom(right));
// expect: false true false

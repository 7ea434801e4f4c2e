print("a-b-c".replaceAll("-", "[$`|$&|$'|$$|$1|$<x>]"));
print("abc".replaceAll("", "."), "abc".replace("b", (found, at) => found + at));
print(JSON.stringify([",a,".split(","), "".split(""), "".split(","), "abc".split("", 2)]));
print("x".padStart(6, "abc"), "x".padEnd(4, "é€"), "ab".repeat(3), "  x\n".trim().length);

// expect: a[a|-|b-c|$|$1|$<x>]b[a-b|-|c|$|$1|$<x>]c
// expect: .a.b.c. ab1c
// expect: [["","a",""],[],[""],["a","b"]]
// expect: abcabx xé€é ababab 1

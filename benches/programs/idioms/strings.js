// Building, cutting, searching and converting strings.
/* global idiom, sum */

idiom("append", 100000, (N) => {
  let s = "";
  for (let i = 0; i < N; i++) s += i % 10;
  return s.length + s[N >> 1];
});

idiom("prepend", 100000, (N) => {
  let s = "";
  for (let i = 0; i < N; i++) s = (i % 10) + s;
  return s.length + s[N >> 1];
});

idiom("prepend-and-read", 5000, (N) => {
  let s = "",
    n = 0;
  for (let i = 0; i < N; i++) {
    s = (i % 10) + s;
    n += s.charCodeAt(0);
  }
  return n;
});

idiom("append-and-read", 5000, (N) => {
  let s = "",
    n = 0;
  for (let i = 0; i < N; i++) {
    s += i % 10;
    n += s.charCodeAt(s.length - 1);
  }
  return n;
});

idiom("wrap", 5000, (N) => {
  let s = "";
  for (let i = 0; i < N; i++) s = "(" + s + ")";
  return s.indexOf(")");
});

idiom("append-wide", 50000, (N) => {
  let s = "";
  for (let i = 0; i < N; i++) s += i % 3 ? "ab" : "λ";
  return s.lastIndexOf("λ");
});

idiom("append-and-trim-last", 5000, (N) => {
  let s = "";
  for (let i = 0; i < N; i++) s = (s + i + ",,").slice(0, -1);
  return s.length;
});

idiom("template", 30000, (N) => sum(N, (i) => `<li id="${i}">${i % 7} of ${N}</li>`.length));

idiom("concat-method", 30000, (N) => sum(N, (i) => "a".concat(i, "b", i).length));

idiom("slice-front", 3000, (N) => {
  let s = "word ".repeat(N),
    n = 0;
  while (s) {
    s = s.slice(s.indexOf(" ") + 1);
    n++;
  }
  return n;
});

idiom("replace-front", 2000, (N) => {
  let s = "word ".repeat(N),
    n = 0;
  while (s) {
    s = s.replace("word ", "");
    n++;
  }
  return n;
});

idiom("trim-front", 2000, (N) => {
  let s = "word ".repeat(N),
    n = 0;
  while (s) {
    s = s.substring(4).trimStart();
    n++;
  }
  return n;
});

idiom("char-code-hash", 200000, (N) => {
  const s = "abcdefghij".repeat(N / 10);
  let h = 0;
  for (let i = 0; i < s.length; i++) h = (h * 31 + s.charCodeAt(i)) | 0;
  return h;
});

idiom("index-chars", 100000, (N) => {
  const s = "ab cdé λ. ".repeat(N / 10);
  let n = 0;
  for (let i = 0; i < s.length; i++) if (s[i] === " ") n++;
  return n;
});

idiom("for-of-chars", 50000, (N) => {
  let n = 0;
  for (const c of "ab😀 defgh".repeat(N / 10)) n += c.length;
  return n;
});

idiom("spread-chars", 50000, (N) => {
  return [..."abcdefghij".repeat(N / 10)].length;
});

idiom("reverse", 50000, (N) => {
  return "abcdefghij"
    .repeat(N / 10)
    .split("")
    .reverse()
    .join("")
    .indexOf("a");
});

idiom("split-lines", 20000, (N) => {
  return "one line of text\n".repeat(N).split("\n").length;
});

idiom("split-fields", 10000, (N) => sum(N, () => "a,bb,ccc,dddd,e".split(",").length));

idiom("join-numbers", 30000, (N) => {
  return Array.from({ length: N }, (_, i) => i).join(", ").length;
});

idiom("pad", 20000, (N) => sum(N, (i) => String(i).padStart(8, "0").padEnd(12).length));

idiom("repeat", 30000, (N) => sum(N, (i) => "  ".repeat(i % 20).length));

idiom("trim", 40000, (N) => sum(N, () => "   some text \n".trim().length));

idiom("upper-and-lower", 20000, (N) =>
  sum(N, (i) => ("Header-" + i).toLowerCase().toUpperCase().length),
);

idiom("upper-wide", 10000, (N) => sum(N, (i) => ("Straße λόγος " + i).toUpperCase().length));

idiom("capitalise", 20000, (N) => {
  const words = ["alpha", "beta", "gamma"];
  return sum(N, (i) => (words[i % 3][0].toUpperCase() + words[i % 3].slice(1)).length);
});

idiom("starts-and-ends", 30000, (N) => {
  const s = "/api/users/42.json";
  return sum(N, () => Number(s.startsWith("/api") && s.endsWith(".json")));
});

idiom("includes", 30000, (N) => {
  const s = "the quick brown fox jumps over the lazy dog";
  return sum(N, () => Number(s.includes("lazy")));
});

idiom("index-of-all", 20000, (N) => {
  const s = "hay needle ".repeat(N);
  let n = 0;
  for (let at = -1; (at = s.indexOf("needle", at + 1)) >= 0;) n++;
  return n;
});

idiom("last-index-of", 30000, (N) => {
  const s = "/usr/local/lib/file.tar.gz";
  return sum(N, () => s.lastIndexOf("/") + s.lastIndexOf("."));
});

idiom("replace-text", 20000, (N) => sum(N, (i) => "Hello, NAME!".replace("NAME", i).length));

idiom("replace-all-text", 10000, (N) => sum(N, () => "a-b-c-d-e".replaceAll("-", "_").length));

idiom("at", 50000, (N) => sum(N, (i) => "abcdef".at(-1 - (i % 6)).length));

idiom("code-points", 30000, (N) =>
  sum(N, (i) => String.fromCodePoint(0x1f600 + (i % 50)).codePointAt(0)),
);

idiom("from-char-codes", 300, (N) => {
  const codes = Array.from({ length: 500 }, (_, i) => 32 + (i % 90));
  let n = 0;
  for (let i = 0; i < N; i++) n += String.fromCharCode.apply(null, codes).length;
  return n;
});

idiom("compare", 60000, (N) => {
  const words = ["prefix-apple", "prefix-banana", "prefix-cherry"];
  return sum(N, (i) => Number(words[i % 3] < words[(i + 1) % 3]));
});

idiom("switch-on-text", 60000, (N) => {
  const words = "if else for while return".split(" ");
  let n = 0;
  for (let i = 0; i < N; i++)
    switch (words[i % 5]) {
      case "for":
        n += 1;
        break;
      case "while":
        n += 2;
        break;
      case "return":
        n += 3;
    }
  return n;
});

idiom("normalize", 5000, (N) => sum(N, (i) => ("Ame\u0301lie " + i).normalize("NFC").length));

idiom("locale-compare", 10000, (N) =>
  sum(N, (i) => ("item " + (i % 97)).localeCompare("item 50") > 0),
);

idiom("sort-locale-accents", 5000, (N) => {
  const a = Array.from({ length: N }, (_, i) => "Émile Müller-" + ((i * 7919) % N).toString(36));
  return a.sort((x, y) => x.localeCompare(y))[3];
});

idiom("encode-uri", 10000, (N) => sum(N, (i) => encodeURIComponent("a b&c=é/" + i).length));

idiom("decode-uri", 10000, (N) =>
  sum(N, (i) => decodeURIComponent("a%20b%26c%3D%C3%A9" + i).length),
);

idiom("raw-template", 20000, (N) => sum(N, (i) => String.raw`a\n${i}b`.length));

idiom("tagged-template", 20000, (N) => {
  const tag = (parts, ...values) => parts.length + values.length;
  return sum(N, (i) => tag`a${i}b${i}c`);
});

idiom("well-formed", 30000, (N) => sum(N, () => Number("text 😀".isWellFormed())));

idiom("edit-distance", 30, (N) => {
  const a = "kitten".repeat(10),
    b = "sitting".repeat(9);
  let row;
  for (let k = 0; k < N / 3; k++) {
    row = [...Array(b.length + 1).keys()];
    for (const x of a) {
      const next = [row[0] + 1];
      for (let j = 0; j < b.length; j++)
        next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (x === b[j] ? 0 : 1)));
      row = next;
    }
  }
  return row.at(-1);
});

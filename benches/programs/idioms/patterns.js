// Regular expressions: making them, and each way to use one.
/* global idiom, sum */

idiom("test-literal", 20000, (N) => sum(N, () => Number(/^\d+$/.test("12345"))));

idiom("test-hoisted", 30000, (N) => {
  const word = /^[a-z_]\w*$/i;
  return sum(N, () => Number(word.test("someName")));
});

idiom("test-one-char", 30000, (N) => {
  const text = "ab 12";
  return sum(N, (i) => Number(/\s/.test(text[i % 5])));
});

idiom("exec-groups", 10000, (N) =>
  sum(N, () => /(\d{4})-(\d\d)-(\d\d)/.exec("on 2031-04-05 at")[2].length),
);

idiom("named-groups", 10000, (N) =>
  sum(N, () => /(?<year>\d{4})-(?<month>\d\d)/.exec("on 2031-04").groups.month.length),
);

idiom("match-indices", 5000, (N) => sum(N, () => /(b)(c)/d.exec("abcd").indices[2][0]));

idiom("exec-loop", 10000, (N) => {
  const s = "key=value; ".repeat(N),
    pair = /(\w+)=(\w+)/g;
  let n = 0;
  for (let m; (m = pair.exec(s));) n += m[2].length;
  return n;
});

idiom("sticky-lexer", 3000, (N) => {
  const s = "foo 123 + bar ".repeat(N),
    rules = [/\s+/y, /\d+/y, /[a-z]+/y, /[-+]/y];
  let n = 0;
  for (let at = 0; at < s.length; n++)
    for (const rule of rules) {
      rule.lastIndex = at;
      if (rule.test(s)) {
        at = rule.lastIndex;
        break;
      }
    }
  return n;
});

idiom("lexer-replace-front", 5000, (N) => {
  let s = "foo 123 + bar ".repeat(N),
    n = 0;
  while (s) {
    s = s.replace(/^\S+\s*/, "");
    n++;
  }
  return n;
});

idiom("lexer-match-front", 1000, (N) => {
  let s = "foo 123 + bar ".repeat(N),
    n = 0;
  while (s) {
    s = s.slice(s.match(/^\S+\s*/)[0].length);
    n++;
  }
  return n;
});

idiom("cut-suffix", 500, (N) => {
  let s = "/part".repeat(N),
    n = 0;
  while (s) {
    s = s.replace(/\/\w{1,8}$/, "");
    n++;
  }
  return n;
});

idiom("end-anchor", 3000, (N) => {
  const s = "x".repeat(N * 10) + ".js";
  let n = 0;
  for (let i = 0; i < N; i++) n += /\.js$/.test(s);
  return n;
});

idiom("end-anchor-choices", 300, (N) => {
  const s = "a.b".repeat(N) + ".ts";
  let n = 0;
  for (let i = 0; i < N; i++) n += /\.(?:[cm]?js|tsx?)$/i.test(s);
  return n;
});

idiom("match-global", 10000, (N) => {
  return "one two three ".repeat(N).match(/\w+/g).length;
});

idiom("match-all", 5000, (N) => {
  let n = 0;
  for (const m of "a1 b22 c333 ".repeat(N).matchAll(/[a-z](\d+)/g)) n += m[1].length;
  return n;
});

idiom("search", 20000, (N) => sum(N, () => "some text with 42".search(/\d/)));

idiom("split-pattern", 5000, (N) => sum(N, () => "a, b ;c  d".split(/[\s,;]+/).length));

idiom("split-lines-pattern", 10000, (N) => {
  return "line of text\r\n".repeat(N).split(/\r?\n/).length;
});

idiom("split-captures", 5000, (N) => sum(N, () => "1+2*3-4".split(/([-+*])/).length));

idiom("escape-html", 5000, (N) => {
  const names = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };
  return sum(N, () => "<b>Tom & Jerry</b>".replace(/[<>&]/g, (c) => names[c]).length);
});

idiom("escape-chain", 5000, (N) =>
  sum(
    N,
    () =>
      "<b>Tom & Jerry</b>".replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;")
        .length,
  ),
);

idiom("replace-nothing", 20000, (N) =>
  sum(N, () => "plain text with nothing special".replace(/[<>&]/g, "").length),
);

idiom("replace-groups", 10000, (N) =>
  sum(N, () => "Ada Lovelace".replace(/(\w+) (\w+)/, "$2, $1").length),
);

idiom("camel-case", 5000, (N) =>
  sum(N, () => "border-top-left-radius".replace(/-(\w)/g, (_, c) => c.toUpperCase()).length),
);

idiom("trim-pattern", 10000, (N) =>
  sum(N, () => "   some text   ".replace(/^\s+|\s+$/g, "").length),
);

idiom("collapse-spaces", 10000, (N) => {
  return "a   b \n c ".repeat(N).replace(/\s+/g, " ").length;
});

idiom("thousands", 5000, (N) =>
  sum(N, (i) => String(i * 1234567).replace(/\B(?=(\d{3})+(?!\d))/g, ",").length),
);

idiom("interpolate", 5000, (N) => {
  const data = { a: 1, b: "two" };
  return sum(
    N,
    () => "x {{a}} y {{ b }}".replace(/\{\{\s*(\w+)\s*\}\}/g, (_, key) => data[key]).length,
  );
});

idiom("email", 5000, (N) =>
  sum(N, () =>
    Number(
      /^[\w.+-]+@(?:[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?\.)+[a-z]{2,}$/i.test(
        "first.last@mail.example.org",
      ),
    ),
  ),
);

idiom("url", 5000, (N) =>
  sum(
    N,
    () =>
      /^(?:([^:/?#]+):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?/.exec(
        "https://example.org/a/b?x=1#top",
      )[3].length,
  ),
);

idiom("quoted-string", 3000, (N) => {
  return '"some \\"quoted\\" text here", '.repeat(N).match(/"(?:[^"\\]|\\.)*"/g).length;
});

idiom("lazy-comment", 3000, (N) => {
  return "code /* a comment that goes on */ ".repeat(N).replace(/\/\*[\s\S]*?\*\//g, "").length;
});

idiom("keywords", 2000, (N) => {
  return "if the value is returned while working, break "
    .repeat(N)
    .match(/\b(?:if|else|for|while|return|break|class|const)\b/g).length;
});

idiom("ignore-case", 3000, (N) => {
  return "The Quick Brown Fox Jumps Over ".repeat(N).match(/fox|dog/gi).length;
});

idiom("multiline", 5000, (N) => {
  return "# title\nsome text\n".repeat(N).match(/^#+ .*$/gm).length;
});

idiom("backreference", 3000, (N) => {
  return "<b>x</b> <em>y</em> ".repeat(N).match(/<(\w+)>.*?<\/\1>/g).length;
});

idiom("lookbehind", 5000, (N) => {
  return "cost $12 and 34 ".repeat(N).match(/(?<=\$)\d+/g).length;
});

idiom("unicode-words", 3000, (N) => {
  return "naïve λόγος слово 😀 ".repeat(N).match(/\p{L}+/gu).length;
});

idiom("wide-subject", 5000, (N) => {
  return "λ word, other — 12 ".repeat(N).replace(/\d+/g, "#").length;
});

idiom("new-same", 5000, (N) =>
  sum(N, () => Number(new RegExp("^item-\\d+$", "i").test("item-7"))),
);

idiom("new-cycle", 3000, (N) =>
  sum(N, (i) => Number(new RegExp("^/route" + (i % 300) + "/([^/]+)$").test("/route7/x"))),
);

idiom("new-each", 2000, (N) =>
  sum(N, (i) => Number(new RegExp("\\bword" + i + "\\b", "gi").test("a word7 b"))),
);

idiom("new-letter", 300, (N) =>
  sum(N, (i) => Number(new RegExp("(?<!\\p{L})w" + i + "(?!\\p{L})", "iu").test("a w7 b"))),
);

idiom("new-alternatives", 2000, (N) => {
  return new RegExp(Array.from({ length: N }, (_, i) => "word" + i).join("|")).exec("a word7")[0];
});

idiom("new-from-pattern", 5000, (N) => {
  const model = /a+b/;
  return sum(N, () => new RegExp(model, "g").lastIndex + model.source.length + model.flags.length);
});

idiom("match-one", 10000, (N) => sum(N, () => "width: 120px".match(/(\d+)px/)[1].length));

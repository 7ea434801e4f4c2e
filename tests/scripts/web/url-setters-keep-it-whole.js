// Whatever is assigned, the text of a URL parses back to the same URL.
const starts = ["a:/", "a:/.//p", "a://u:p@h:1", "data:x ?q", "file:///C:/a", "http://h/"];
const values = ["", "//.. C|", "/.//", "h:2/x", "[::1]", "..", "é#?", "ws"];
const parts = ["protocol", "username", "host", "hostname", "port", "pathname", "search", "hash"];
let count = 0;
for (const start of starts) {
  for (const part of parts) {
    for (const value of values) {
      const url = new URL(start);
      url[part] = value;
      if (URL.parse(url.href)?.href === url.href) count++;
      else print(start, part, value, url.href);
    }
  }
}
print(count); // expect: 384

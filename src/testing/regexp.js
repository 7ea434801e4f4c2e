function agree(what, expected, found) {
  [expected, found] = [JSON.stringify(expected), JSON.stringify(found)];
  if (expected !== found) throw new Error(`${what} gives ${found}, not ${expected}`);
}
// Its own `exec` makes the string methods take their general paths.
class General extends RegExp {
  exec(subject) { return super.exec(subject); }
}
const methods = [
  (subject, regexp) => [subject.match(regexp), regexp.test(subject), subject.search(regexp)],
  (subject, regexp) => subject.replace(regexp, "<$1|$&|$'>"),
  (subject, regexp) => subject.replace(regexp, (...parts) => JSON.stringify(parts)),
  (subject, regexp) => subject.split(regexp),
];
function check(pattern, flags, units) {
  const subject = String.fromCharCode(...units);
  let regexp;
  try { regexp = new RegExp(pattern, flags + "d"); }
  catch (error) { if (error instanceof SyntaxError) return "Invalid"; throw error; }
  const first = regexp.exec(subject)?.indices;

  // A sticky match skips nothing, and a wide text takes the other form of the matcher.
  const sticky = new RegExp(regexp.source, flags + "dy");
  const wide = (subject + "\u0100").slice(0, -1), byCodePoint = /[uv]/.test(flags);
  let stuck;
  for (let at = 0; at <= subject.length && !stuck; at += byCodePoint && subject.codePointAt(at) > 0xffff ? 2 : 1) {
    sticky.lastIndex = at;
    stuck = sticky.exec(wide)?.indices;
  }
  agree("matching at each place", first, stuck);

  const method = methods[units.length % methods.length];
  const more = flags + ["g", "", "gy"][pattern.length % 3];
  const [fast, general] = [new RegExp(pattern, more), new General(pattern, more)];
  agree(method, [method(subject, general), general.lastIndex], [method(subject, fast), fast.lastIndex]);
  return { Valid: (first ?? []).map(span => span && { start: span[0], end: span[1] }) };
}

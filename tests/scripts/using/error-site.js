// The error keeps its place, though the disposal throws and catches another.
{
  using quiet = { [Symbol.dispose]() { try { throw 1; } catch {} } };
  throw "failed";
}
// stderr: error-site.js:4:3
// exit: 1

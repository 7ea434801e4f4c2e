function sloppy() { return sloppy.caller; }
print(sloppy(), sloppy.arguments);
// expect: undefined undefined
for (const other of [function () { "use strict"; }, () => {}, sloppy.bind()]) {
  try { other.caller; } catch (error) { print(error.name); }
}
// expect: TypeError
// expect: TypeError
// expect: TypeError

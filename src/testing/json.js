function check(text) {
  let value;
  try { value = JSON.parse(text); }
  catch (error) {
    if (error instanceof SyntaxError) return "Invalid";
    if (error instanceof RangeError) return "Unknown";
    throw error;
  }
  const printed = JSON.stringify(value);
  const agree = (what, found) => {
    if (found !== printed) throw new Error(`${what} gives ${found}, not ${printed}`);
  };
  agree("a replacer", JSON.stringify(value, (key, part) => part));
  agree("a reviver", JSON.stringify(JSON.parse(text, (key, part) => part)));
  agree("indenting", JSON.stringify(JSON.parse(JSON.stringify(value, null, "\t"))));
  agree("a wide text", JSON.stringify(JSON.parse((text + "\u0100").slice(0, -1))));
  agree("a clone", JSON.stringify(structuredClone(value)));
  const raw = JSON.parse(text, (key, part, { source }) => source ? JSON.rawJSON(source) : part);
  agree("the source of each part", JSON.stringify(JSON.parse(JSON.stringify(raw))));
  // In a literal that key would set the prototype, and the compiler takes less nesting.
  if (!/__proto__/.test(text + printed) && text.length < 1000) agree("eval", JSON.stringify((0, eval)(`(${text})`)));
  return { Valid: printed };
}

function late() {
  let größe = 1, unused;
  const read = () => größe;
  größe = 2;
  return [read, () => this];
}
function aliased(first) {
  return arguments;
}
function exposed(code) {
  return eval(code);
}

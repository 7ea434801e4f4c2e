// Each version keeps its text, though later ones write into the same buffer.
for (const unit of ["a", "λ"]) {
  let text = unit.repeat(60);
  const versions = [], parts = [text];
  for (let i = 0; i < 400; i++) {
    const atFront = i < 200 || i % 3 === 0;
    if (i % 50 === 49) versions.push(["x" + text, "x" + parts.join("")]);
    text = atFront ? i + text : text + i;
    atFront ? parts.unshift(i) : parts.push(i);
    if (i % 70 === 0) text.charCodeAt(0);
    if (i % 7 === 0) versions.push([text, parts.join("")]);
  }
  console.log(versions.every(([built, joined]) => built === joined));
}
// expect: true
// expect: true

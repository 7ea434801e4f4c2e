// Compiling one large source text, and running a little of it.
const SIZE = 7000;

const definition = (id) => `
  function task${id}(input, { limit = ${id % 50}, label = "task ${id}" } = {}) {
    const results = [];
    for (let index = 0; index < limit; index++) {
      if (index % 3 === 0 && input > index) results.push({ index, label: \`\${label}:\${index}\` });
      else switch (index & 3) { case 1: input += ${id}; break; default: input ^= index; }
    }
    try { return results.map((item) => item.index * input).length + input; } catch { return -1; }
  }
  ${id % 100 === 0 ? `total += task${id}(${id} + 9, { limit: 20 });` : ""}`;

// Groups keep each function below every engine's limit on variables.
const group = (first) => Array.from({ length: 200 }, (_, at) => definition(first + at)).join("");
const groups = Array.from({ length: SIZE / 200 }, (_, index) => `(() => {${group(index * 200)}})();`);
console.log(new Function(`let total = 0; ${groups.join("")} return total;`)());

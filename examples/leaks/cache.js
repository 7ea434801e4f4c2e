function memoize(compute) {
  const cache = new Map();
  return key => {
    if (!cache.has(key)) cache.set(key, compute(key));
    return cache.get(key);
  };
}
const render = memoize(page => ({ page, rows: new Array(100).fill(page) }));
for (let page = 0; page < 2000; page++) render(page);
console.log(render(7).rows.length);

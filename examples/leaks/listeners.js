const listeners = [];
function connect(id) {
  const backlog = new Array(5000).fill(id);
  listeners.push(() => backlog.length);
}
for (let id = 0; id < 500; id++) connect(id);
console.log(listeners.length);

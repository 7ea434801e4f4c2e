let jobs = [];

function plan() {
  for (var i = 1; i <= 3; i++) {
    const withVar = () => console.log("var:", i);
    jobs.push(withVar);
  }
  for (let j = 1; j <= 3; j++) {
    const withLet = () => console.log("let:", j);
    jobs.push(withLet);
  }
}

plan();
// The timers fire after both loops have ended.
jobs.forEach((job, turn) => setTimeout(job, 200 * turn));

// A store of tasks, updated by actions, that keeps its history.
// library: Immutable = immutable/dist/immutable.js
/* global Immutable, below, pick, words, record, printDigest */

const Task = Immutable.Record({ title: "", done: false, votes: 0, tags: Immutable.Set() });
const actions = [
  (state, id) => state.setIn(["tasks", id], new Task({ title: words(3) })),
  (state, id) => state.updateIn(["tasks", id], new Task(), (task) => task.set("done", !task.done)),
  (state, id) => state.updateIn(["tasks", id], new Task(), (task) => task.update("votes", (n) => n + 1)),
  (state, id) => state.updateIn(["tasks", id], new Task(), (task) => task.set("tags", task.tags.add(words(1)))),
  (state, id) => state.deleteIn(["tasks", id]),
];

let state = Immutable.fromJS({ tasks: {} });
let history = Immutable.List();
for (let step = 1; step <= 20000; step++) {
  state = pick(actions)(state, `task${below(1500)}`);
  history = history.push(state).takeLast(100);
  if (step % 2000 === 0) {
    const open = state.get("tasks").valueSeq().filterNot((task) => task.done);
    record(open.sortBy((task) => task.title).groupBy((task) => task.votes).map((group) => group.count()).toJS());
    record(Immutable.is(history.first(), state));
  }
}
printDigest();

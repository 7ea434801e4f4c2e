// The timers fire after both loops have ended.

// `var` makes one variable for the whole loop, so every timer sees its last value.
for (var shared = 1; shared <= 3; shared++) {
  setTimeout(() => console.log(`var: floor ${shared}`));
}
// expect: var: floor 4
// expect: var: floor 4
// expect: var: floor 4

// `let` makes a variable for each turn, so every timer sees its own.
for (let own = 1; own <= 3; own++) {
  setTimeout(() => console.log(`let: floor ${own}`));
}
// expect: let: floor 1
// expect: let: floor 2
// expect: let: floor 3

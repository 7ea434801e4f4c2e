// Starting, printing one line and ending.
console.log(["up", "and", "running"].join(" "));

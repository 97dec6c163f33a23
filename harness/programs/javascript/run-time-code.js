// Functions that are made, called and dropped in turn, and two with the same place and name.
// truth.js: examine puts that file here

function make(name, milliseconds) {
  return eval(`(function ${name}() {
    enter("${name}");
    while (needs(${milliseconds})) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
    leave();
  })`);
}

function workload() {
  enter("workload");
  for (let i = 0; i < 3; i++) make(`made_${i}`, 450)();
  make("twin", 500)();
  make("twin", 200)();
  leave();
}

workload();
writeTruth();

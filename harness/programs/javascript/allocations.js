// Small arrays from a function that the compiler inlines, and larger ones. All stay alive.
// truth.js: examine puts that file here

const SMALL = 500000;
const SMALL_BYTES = 96; // an array with its six numbers
const small = new Array(SMALL).fill(null);
kept.push(small);

function make_small(number) {
  return [number, number, number, number, number, number];
}

function many_small() {
  enter("many_small");
  enter("make_small", { calls: SMALL });
  for (let i = 0; i < SMALL; i++) small[i] = make_small(i);
  hasAllocated(SMALL * SMALL_BYTES);
  leave();
  leave();
}

function some_middle() {
  enter("some_middle");
  keep(400);
  leave();
}

function workload() {
  enter("workload");
  many_small();
  some_middle();
  leave();
}

workload();
writeTruth();

// Two busy functions, a nap, and a brief function that only a tracer sees.
// truth.js: examine puts that file here

function heavy() {
  enter("heavy");
  while (needs(350)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function light() {
  enter("light");
  keep(150);
  while (needs(150)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function nap() {
  enter("nap");
  sleepFor(800);
  leave();
}

function brief() {
  enter("brief");
  leave();
}

function workload() {
  enter("workload");
  for (let i = 0; i < 3; i++) {
    heavy();
    light();
  }
  nap();
  for (let i = 0; i < 200; i++) brief();
  leave();
}

workload();
writeTruth();

// Stacks of 2, 25 and 300 frames.
// truth.js: examine puts that file here

function shallow_end() {
  enter("shallow_end");
  while (needs(600)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function middle_end() {
  enter("middle_end");
  while (needs(700)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function deep_end() {
  enter("deep_end");
  while (needs(700)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function step_down(depth) {
  enter("step_down");
  if (depth > 0) step_down(depth - 1);
  else middle_end();
  leave();
}

function plunge(depth) {
  enter("plunge");
  if (depth > 0) plunge(depth - 1);
  else deep_end();
  leave();
}

function shallow_start() {
  enter("shallow_start");
  shallow_end();
  leave();
}

function middle_start() {
  enter("middle_start");
  step_down(22);
  leave();
}

function deep_start() {
  enter("deep_start");
  plunge(297);
  leave();
}

shallow_start();
middle_start();
deep_start();
writeTruth();

// A function that calls itself, and two that call each other.
// truth.js: examine puts that file here

function at_the_bottom() {
  enter("at_the_bottom");
  while (needs(100)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function on_the_way() {
  enter("on_the_way");
  while (needs(200)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function branching(depth) {
  enter("branching");
  if (depth === 0) at_the_bottom();
  for (let i = 0; depth > 0 && i < 2; i++) branching(depth - 1);
  leave();
}

function ping(depth) {
  enter("ping");
  pong(depth);
  leave();
}

function pong(depth) {
  enter("pong");
  on_the_way();
  if (depth > 0) ping(depth - 1);
  leave();
}

function afterwards() {
  enter("afterwards");
  while (needs(500)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function workload() {
  enter("workload");
  branching(3);
  ping(2);
  afterwards();
  leave();
}

workload();
writeTruth();

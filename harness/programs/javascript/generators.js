// A throw through `yield*`.
// truth.js: examine puts that file here

function cleanup() {
  enter("cleanup");
  while (needs(1200)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function afterwards() {
  enter("afterwards");
  while (needs(800)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function* inner_generator() {
  try {
    yield;
  } catch {
    cleanup();
  }
}

function* outer_generator() {
  yield* inner_generator();
}

function workload() {
  enter("workload");
  const generator = outer_generator();
  generator.next();
  // A profiler may count each resumption as a call, or only the first.
  enter("outer_generator", { calls: undefined });
  enter("inner_generator", { calls: undefined });
  generator.throw(new Error());
  leave();
  leave();
  afterwards();
  leave();
}

workload();
writeTruth();

// An exception that unwinds several frames, with work before, during and after.
// truth.js: examine puts that file here

function thrower() {
  enter("thrower");
  while (needs(250)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
  leave(); // for its caller
  throw new Error();
}

function passing() {
  enter("passing");
  thrower();
}

function cleanup() {
  enter("cleanup");
  while (needs(200)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function recover() {
  enter("recover");
  while (needs(200)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function afterwards() {
  enter("afterwards");
  while (needs(600)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function guarding() {
  enter("guarding");
  try {
    passing();
  } finally {
    cleanup();
    leave();
  }
}

function workload() {
  enter("workload");
  for (let i = 0; i < 2; i++) {
    try {
      guarding();
    } catch {
      recover();
    }
  }
  afterwards();
  leave();
}

workload();
writeTruth();

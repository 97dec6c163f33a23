// A worker that ends early.
// truth.js: examine puts that file here

function short() {
  enter("short", { thread: "first" });
  while (needs(800)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function afterwards() {
  enter("afterwards");
  while (needs(1200)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

const { Worker, isMainThread } = require("node:worker_threads");
if (isMainThread) {
  new Worker(__filename).on("exit", () => {
    afterwards();
    writeTruth();
  });
} else {
  short();
  writeTruth();
}

// Work between short sleeps.
// truth.js: examine puts that file here

function busy() {
  enter("busy");
  while (needs(90)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function dozing() {
  enter("dozing");
  sleepFor(80);
  leave();
}

function afterwards() {
  enter("afterwards");
  while (needs(500)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function workload() {
  enter("workload");
  for (let i = 0; i < 10; i++) {
    busy();
    dozing();
  }
  afterwards();
  leave();
}

workload();
writeTruth();

// Between two looks at the clock. Scripted time passes only by looking.
const ROUND = process.env.TRACEGOLD_CLOCKS ? 0 : 300000;
const BLOCK_BYTES = 100000;
const kept = (globalThis.keptByProgram = []);
const records = [];
const openCalls = [];

// These measure the calls of the program's functions, for truth.jsonl.
function enter(name, more = {}) {
  const thread = openCalls.length > 0 ? openCalls[0].thread : "";
  const callers = openCalls.map((call) => call.name);
  openCalls.push({ name, thread, callers, calls: 1, asleep: 0, bytes: 0, ...more, wall: performance.now() });
}

function leave() {
  const call = openCalls.pop();
  records.push({ ...call, wall: (performance.now() - call.wall) / 1000 });
}

function hasAllocated(bytes) {
  for (const call of openCalls) call.bytes += bytes;
}

function keep(blocks, bytes = BLOCK_BYTES) {
  for (let i = 0; i < blocks; i++) kept.push(new Array(bytes / 8).fill(0.5));
  hasAllocated(blocks * bytes);
}

// Whether the call has lasted less than that. It also allocates, for the profilers of memory.
function needs(milliseconds) {
  const call = openCalls.at(-1);
  if (call.bytes === 0) keep(milliseconds / 5);
  return performance.now() - call.wall < milliseconds;
}

function sleepFor(milliseconds) {
  const began = performance.now();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
  for (const call of openCalls) call.asleep += (performance.now() - began) / 1000;
}

function writeTruth() {
  require("node:fs").appendFileSync("truth.jsonl", records.map((record) => JSON.stringify(record) + "\n").join(""));
}

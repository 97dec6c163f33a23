// Spends three quarters of its time in heavy and one in light, or the other way round with REVERSE_SPLIT=1.
let sink = 0;

function heavy(steps) {
  for (let i = 0; i < steps; i++) sink = (sink * 31 + i) & 0xffff;
}

function light(steps) {
  for (let i = 0; i < steps; i++) sink = (sink * 31 + i) & 0xffff;
}

function main() {
  const [first, second] = process.env.REVERSE_SPLIT === "1" ? [1, 3] : [3, 1];
  // Short slices share the machine's load evenly, and uneven ones cannot fall in step with the sampler.
  while (process.cpuUsage().user < 1.5e6) {
    // A busy machine takes the core away at a system call, so the CPU time is seldom asked for.
    for (let slice = 0; slice < 200; slice++) {
      const steps = 5000 + Math.floor(Math.random() * 10000);
      heavy(first * steps);
      light(second * steps);
    }
  }
}

main();

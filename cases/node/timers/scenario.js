function spin(milliseconds) {
  let sum = 0;
  for (const end = performance.now() + milliseconds; performance.now() < end; ) {
    for (let i = 0; i < 100000; i++) sum += Math.sqrt(i);
  }
  return sum;
}

for (let round = 0; round < 2; round++) {
  console.time("spin");
  spin(100);
  console.timeEnd("spin");
  console.count("rounds");
}

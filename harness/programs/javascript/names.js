// Names beyond ASCII, beyond 16 bits, and with a quote.
// truth.js: examine puts that file here

function ordinary() {
  enter("ordinary");
  while (needs(400)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function umlaut_größe() {
  enter("umlaut_größe");
  while (needs(400)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function kanji_函数() {
  enter("kanji_函数");
  while (needs(400)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

function astral_𠮷() {
  enter("astral_𠮷");
  while (needs(400)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
  leave();
}

const odd = {
  'quoted"name'() {
    enter('quoted"name');
    while (needs(400)) for (let i = 0; i < ROUND; i++) kept.sum = (kept.sum + i) | 0;
    leave();
  },
};

function workload() {
  enter("workload");
  ordinary();
  umlaut_größe();
  kanji_函数();
  astral_𠮷();
  odd['quoted"name']();
  leave();
}

workload();
writeTruth();

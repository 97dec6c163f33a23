// For tests: a small healthy output of perf, cProfile, Massif, DHAT and Rprof.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

namespace tracegold::testing {

inline const std::string kPerfScript =
    "worker 7/8 [001] 12.000100:    2000000 cpu-clock:u: \n"
    "\t            1152 heavy+0x19 (/demo/w)\n"
    "\t            1248 main+0x89 (/demo/w)\n"
    "\n"
    "worker 7/8 [001] 12.002100:    2000000 cpu-clock:u: \n"
    "\t            1152 heavy+0x2a (/demo/w)\n"
    "\t            1248 main+0x89 (/demo/w)\n"
    "\n"
    "io pool 7/9 [000] 12.004100:    2000000 cpu-clock:u: \n"
    "\t            1195 light+0x19 (/demo/w)\n"
    "\t            1254 main+0x95 (/demo/w)\n"
    "\n";

inline const std::string kMassif = R"(desc: (none)
cmd: ./m
time_unit: i
#-----------
snapshot=0
#-----------
time=10
mem_heap_B=405
mem_heap_extra_B=16
mem_stacks_B=0
heap_tree=peak
n3: 405 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
 n1: 300 0x109196: heavy (m.c:4)
  n0: 300 0x109238: main (m.c:7)
 n1: 100 0x1091DA: light (m.c:5)
  n0: 100 0x109250: main (m.c:7)
 n0: 5 in 2 places, all below massif's threshold (1.00%)
snapshot=1
time=20
mem_heap_B=30
mem_heap_extra_B=8
mem_stacks_B=0
heap_tree=detailed
n1: 30 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
 n0: 30 0x109196: heavy (m.c:4)
)";

inline const std::string kDhat =
    R"json({"dhatFileVersion":2,"mode":"heap","bklt":true,"bkacc":false,"te":90,"tg":50,"pps":
[{"tb":300,"tbk":3,"tl":40,"mb":200,"mbk":2,"gb":200,"gbk":2,"eb":100,"ebk":1,"fs":[1,2,4]}
,{"tb":100,"tbk":1,"tl":30,"mb":100,"mbk":1,"gb":100,"gbk":1,"eb":0,"ebk":0,"fs":[1,3,4]}],"ftbl":
["[root]","0x484: malloc (in /lib/vgpreload_dhat.so)","0x196: heavy (m.c:4)","0x197: light (m.c:5)","0x238: main (m.c:7)"]}
)json";

inline const std::string kRprof = R"(memory profiling: GC profiling: line profiling: sample.interval=5000
#File 1: work.R
:100:200:5600:0:1#2 "heavy" 1#5 "main"
:110:200:5656:3:"<GC>" 1#3 "heavy" 1#5 "main"
:50:300:5600:1:"light" 1#6 "main"
)";

namespace marshal {

inline std::string little_endian(std::uint64_t number, size_t bytes) {
  std::string text;
  for (size_t i = 0; i < bytes; ++i) text += static_cast<char>(number >> 8 * i);
  return text;
}

inline std::string whole(std::int32_t number) { return "i" + little_endian(static_cast<std::uint32_t>(number), 4); }
inline std::string real(double number) { return "g" + little_endian(std::bit_cast<std::uint64_t>(number), 8); }
inline std::string text(const std::string& bytes) { return "s" + little_endian(bytes.size(), 4) + bytes; }
inline std::string reference(std::uint32_t index) { return "r" + little_endian(index, 4); }
inline std::string referable(std::string object) {
  object[0] = static_cast<char>(object[0] | 0x80);
  return object;
}

inline std::string tuple(const std::vector<std::string>& items) {
  std::string bytes = ")" + little_endian(items.size(), 1);
  for (const std::string& item : items) bytes += item;
  return bytes;
}

inline std::string function(const std::string& name) { return tuple({text("w.py"), whole(7), text(name)}); }

}  // namespace marshal

// `heavy` is what that function's entry says of its calls by main.
inline std::string pstats_of(const std::string& heavy = marshal::tuple({marshal::whole(3), marshal::whole(3),
                                                                        marshal::real(0.5), marshal::real(0.5)})) {
  using marshal::function, marshal::real, marshal::tuple, marshal::whole;
  return "{" + marshal::referable(function("main")) + tuple({whole(1), whole(1), real(0.375), real(0.875), "{0"}) +
         function("heavy") +
         tuple({whole(3), whole(3), real(0.5), real(0.75), "{" + marshal::reference(0) + heavy + "0"}) + "0";
}

// No bit of it is spelling: the reference at its end changes its meaning if any other object becomes referable.
inline std::string tight_pstats() {
  using marshal::function, marshal::tuple, marshal::whole;
  const std::string by_main = tuple({whole(2), whole(1), marshal::referable(whole(5)), marshal::reference(0)});
  return "{" + function("f") +
         tuple({whole(3), whole(4), marshal::real(6.5), whole(9), "{" + function("main") + by_main + "0"}) + "0";
}

}  // namespace tracegold::testing

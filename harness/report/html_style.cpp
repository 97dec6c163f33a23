// The page's style sheet: light and dark, and down to the width of a phone.
#include "report/html_parts.hpp"

namespace tracegold {

// The heights of .lane, .track and .axis are also in html_timeline.cpp, which draws arrows over them.
std::string_view html_style() {
  return R"(
:root { color-scheme: light dark; --page: #fff; --panel: #f6f8fa; --ink: #1f2328; --quiet: #59636e; --line: #d1d9e0;
  --bad: #c21f2e; --warn: #8a5a00; --good: #18753a; --broken: #7a3fc9; --span: #a9c7ec; --mark: #ffd95e; --changed: #fff6dc;
  --link: #0b5cc4; --same: #dde2e8; }
@media (prefers-color-scheme: dark) { :root { --page: #0e1217; --panel: #171d25; --ink: #e6edf3; --quiet: #9ba7b4; --line: #39424d;
  --bad: #ff8078; --warn: #e3b341; --good: #56d364; --broken: #c9a0ff; --span: #2f5585; --mark: #e3b341; --changed: #2f2915;
  --link: #79b8ff; --same: #303944; } }
body { margin: 0 auto; padding: 1.5rem; max-width: 64rem; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
  overflow-wrap: anywhere; }
h1 { font-size: 1.4rem; margin: 0 0 .6rem; } h1 small, .quiet, .legend { color: var(--quiet); font-weight: normal; }
a { color: var(--link); } :focus-visible { outline: 3px solid #3b8eea; outline-offset: 1px; }
nav { margin-bottom: 1.2rem; } nav p { margin: .3rem 0; } nav ol { margin: 0; padding: 0; list-style: none; }
nav li { padding: .15rem 0; border-bottom: 1px solid var(--line); } nav a { margin-right: .5rem; font-weight: 600; }
.result { border: 1px solid var(--line); border-radius: 6px; margin: .6rem 0; } .result:target { border-color: var(--link); }
summary { cursor: pointer; } .result > summary { padding: .5rem .8rem; background: var(--panel); border-radius: 6px; font-weight: 600; }
article, .result > p, dl { margin: 0; padding: .6rem .9rem; border-top: 1px solid var(--line); white-space: normal; }
.result > p { white-space: pre-wrap; } .result > .more { padding: .2rem .9rem; border-top: 1px solid var(--line); } .more > p { margin: .3rem 0; }
.context { border-left: 3px solid var(--line); padding-left: .6rem; } h2:target { background: var(--changed); }
dl { display: grid; grid-template-columns: auto 1fr; gap: .2rem .8rem; align-items: baseline; }
dt { color: var(--quiet); overflow-wrap: normal; } dd { margin: 0; } dd code { user-select: all; white-space: pre-wrap; }
h2 { font-size: 1rem; margin: 0; } article p { margin: .3rem 0; white-space: pre-wrap; } .legend, .more { font-size: .85rem; }
code, td { font: 13px ui-monospace, monospace; } h2 code { font-weight: normal; color: var(--quiet); margin-left: .5rem; }
.failed, .error, .failed a { color: var(--bad); } .skipped, .note, .warning, .unreached { color: var(--warn); } .passed { color: var(--good); }
.unreached a, .pinned a { color: inherit; } .broken, .broken a { color: var(--broken); } .pinned { color: var(--quiet); }
summary b, nav b { display: inline-block; min-width: 4.2rem; text-transform: uppercase; font-size: .8rem; }
.more summary { color: var(--link); padding: .25rem 0; } .more ul { margin: 0; padding-left: 1.2rem; }
table { border-collapse: collapse; width: 100%; table-layout: fixed; margin-top: .5rem; }
th, td { text-align: left; vertical-align: baseline; padding: .15rem .5rem; border-bottom: 1px solid var(--line); }
tbody th { font-weight: normal; } tr > :first-child { width: 26%; } .sides td { white-space: pre-wrap; }
.changed { background: var(--changed); } .changed th { font-weight: 600; } mark { background: var(--mark); color: #000; font-weight: bold; }
.verdicts { table-layout: auto; } .verdicts tr > * { width: auto; } .verdicts tbody th { min-width: 11rem; overflow-wrap: anywhere; }
.verdicts + .legend { margin: .4rem 0 1.2rem; } .verdicts .said { font: inherit; overflow-wrap: anywhere; } .verdicts thead { font-size: 13px; }
.verdicts td, .verdicts thead { overflow-wrap: normal; } .verdicts .failed { background: var(--changed); font-weight: bold; }
.verdicts small { display: block; font-size: 12px; font-weight: normal; }
.bar { display: inline-block; height: .75rem; min-width: 1px; } .legend .bar { width: 1.2rem; }
.reported, .span { background: var(--span); } .right { background: var(--good); } .same, .around { background: var(--same); }
.fault, .grown { background: var(--bad); color: var(--page); } .shrunk { background: var(--link); color: var(--page); }
.timeline, .flame { position: relative; margin: .5rem 0; font-size: 12px; line-height: 18px; white-space: nowrap; }
.lane, .axis { position: relative; height: 20px; } .lane > *, .axis > * { position: absolute; box-sizing: border-box; height: 18px; }
.lane > *, .track > * { overflow: hidden; text-overflow: ellipsis; } .lane > * { min-width: 1px; text-indent: 3px; }
.lane > .fault { min-width: 4px; z-index: 1; } .flame .lane > * { border-right: 1px solid var(--page); }
.lane > .span, .lane > .fault, .lane > .around { box-shadow: inset 1px 0 var(--quiet); }
.before { text-align: right; padding-right: 4px; } .absent, .wanted { border: 2px dashed var(--bad); line-height: 14px; }
.flame .lane > .wanted { border: 2px dashed var(--ink); z-index: 2; }
.track { display: flex; gap: .6rem; height: 24px; line-height: 28px; } .track b { flex: none; max-width: 55%; }
.axis > * { text-align: center; } .axis .quiet { border: solid var(--quiet); border-width: 0 1px 1px; }
.gap { width: 8rem; margin-left: -4rem; color: var(--bad); font-weight: bold; }
.break { background: repeating-linear-gradient(120deg, var(--quiet) 0 1px, transparent 1px 5px); } .lane > .break { height: 20px; }
.timeline svg { position: absolute; inset: 0; width: 100%; height: 100%; overflow: visible; pointer-events: none; z-index: 2; }
line { stroke: var(--ink); stroke-width: 1.5; stroke-dasharray: 4 2; } marker { fill: var(--ink); }
@media (max-width: 52rem) {
  .verdicts thead { display: none; } .verdicts tr { display: flex; flex-wrap: wrap; border-bottom: 1px solid var(--line); padding: .3rem 0; }
  .verdicts tr > * { border: 0; flex: 0 0 10.5rem; } .verdicts tbody th { flex-basis: 90%; font-weight: 600; }
  .verdicts .said { flex: 1 1 10rem; } .verdicts td[data-under]::before { content: attr(data-under) ": "; color: var(--quiet); font-weight: normal; } }
@media (max-width: 32rem) { body { padding: .6rem; } article, .result > p, dl { padding: .5rem .6rem; } th, td { padding: .15rem .3rem; }
  dl { display: block; } h2 code { display: block; margin: 0; } .shares .bar { display: block; } }
)";
}

}  // namespace tracegold

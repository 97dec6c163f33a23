"""Opens HTML reports in headless Chromium and Firefox, at the widths of a desktop and of a phone.

usage: browser_test.py BUILD_FOLDER [FOLDER FOR SCREENSHOTS]
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from browsers import HEIGHT, Chromium, Firefox

HOSTILE = "<img src=x onerror=document.title='run'></td></svg>"

# The least contrast, as WCAG measures it, between a text and what is behind it.
LEAST_CONTRAST = """(() => {
  const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(c => c / 255)
    .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = e => getComputedStyle(e).backgroundColor == 'rgba(0, 0, 0, 0)'
    ? behind(e.parentElement) : getComputedStyle(e).backgroundColor;
  return Math.min(...[...document.querySelectorAll('main :not(svg, svg *)')].filter(e => e.textContent).map(e => {
    const ratio = light(getComputedStyle(e).color) / light(behind(e));
    return Math.max(ratio, 1 / ratio);
  }));
})()"""


def event(name, start, duration, pid=1, tid=1, **more):
    return {"ph": "X", "name": name, "pid": pid, "tid": tid, "ts": start, "dur": duration, **more}


def two_gpus():
    """Each has a "stream 7", and that of the second is on another clock."""
    epoch = 1_750_000_000_000_000
    events = [{"ph": "M", "name": "thread_name", "pid": gpu, "tid": 7, "args": {"name": "stream 7"}} for gpu in (0, 1)]
    events += [event("gemm", epoch + 100 * step, 80, 0, 7) for step in range(8)]
    return [*events, event("allreduce", 5000, 60, 1, 7), event("allreduce", 5100, 60, 1, 7)]


def broken_links():
    """A frame names a caller that had ended, and a kernel has no launch."""

    def frame(name, start, duration, own, caller):
        return event(name, start, duration, cat="python_function", args={"Python id": own, "Python parent id": caller})

    events = [frame("setup", 1, 5, 1, None), frame("main", 10, 50, 2, None), frame("step", 20, 5, 3, 1)]
    events += [event("cudaLaunchKernel", 30, 5, cat="cuda_runtime", args={"correlation": 5})]
    events += [event("gemm", 10 * call, 5, 0, 7, cat="kernel", args={"correlation": call}) for call in (5, 6)]
    events += [event("PyTorch Profiler (0)", 0, 1000, "Spans", "PyTorch Profiler", cat="Trace")]
    return {"schemaVersion": 1, "deviceProperties": [], "traceEvents": events}


def parted_flow():
    """The two ends of a flow have different ids."""
    flow = {"cat": "fwdbwd", "name": "fwdbwd", "pid": 1}
    trace = broken_links()
    trace["traceEvents"] = [
        trace["traceEvents"][-1],
        event("aten::mul", 10, 5, cat="cpu_op", args={"Sequence number": 4}),
        event("MulBackward0", 60, 5, tid=2, cat="cpu_op", args={"Sequence number": 4}),
        {**flow, "ph": "s", "id": 7, "tid": 1, "ts": 10},
        {**flow, "ph": "f", "id": 8, "tid": 2, "ts": 60, "bp": "e"},
    ]
    return trace


def step(*inner):
    return [
        event("step", 100, 900),
        event("forward", 110, 500),
        event("t", 120, 10),
        *inner,
        event("backward", 700, 99),
    ]


def write_pages(build, root):
    """Of `run`, with a case for each kind of picture and one that passes, and of `provoke`."""
    specimen = [str(build / "tracegold-specimen"), "--scripted"]
    unchecked = {"golden": "none"}

    def printing(text):
        return ["sh", "-c", 'printf "%s\\n" "$0" | sed "$EDIT"', text]

    stacks = "main;heavy;multiply 250\nmain;heavy;add 50\nmain;light 100"
    cases = {
        "clock": ([*specimen, "--fault", "mixed-clock", "trace"], "trace.json", unchecked),
        "difference": (["sh", "-c", f'{shlex.join(specimen)} summary; sed -i "$EDIT" summary.txt'], "summary.txt", {}),
        "healthy": ([*specimen, "summary"], "summary.txt", {}),
        "flow": (printing(json.dumps(parted_flow())), "stdout", {**unchecked, "roles": {"clock": "unknown"}}),
        "idle": ([*specimen, "--fault", "idle-row", "top"], "top.txt", unchecked),
        "links": (printing(json.dumps(broken_links())), "stdout", {**unchecked, "roles": {"clock": "unknown"}}),
        "moved": (printing(json.dumps(step(event("addmm", 150, 5)))), "stdout", {"golden": "shape"}),
        "negative": (
            printing(json.dumps(step(*(event(f"op{n}", 140 + n, -5) for n in range(6))))),
            "stdout",
            unchecked,
        ),
        "overlap": (printing(json.dumps([event("forward", 0, 500), event(HOSTILE, 300, 500)])), "stdout", unchecked),
        "share-expected": (printing(stacks), "stdout", {**unchecked, "expect": [{"frame": "heavy", "share": "75%"}]}),
        "share-golden": (printing(stacks), "stdout", {"golden": "shape"}),
        "two-gpus": (printing(json.dumps(two_gpus())), "stdout", unchecked),
        "wall-clock": ([specimen[0], "--clock", "system", "trace"], "trace.json", unchecked),
    }
    for name, (command, output, settings) in cases.items():
        (root / "cases" / name).mkdir(parents=True)
        case = {"description": f"What {name} proves", "run": command, "outputs": {output: settings}}
        (root / "cases" / name / "case.json").write_text(json.dumps(case))
    for command, edit in (
        ("update", ""),
        ("run --html run.html", "s/20063.4190/20063.4200/; s/light 100/light 900/; s/: 150,/: 750,/"),
        ("provoke healthy wall-clock unscriptable-by-nature --html provoke.html", ""),
        (
            f"examine plain names --language python --html examine.html -- {sys.executable} -m cProfile -o p ${{program}}",
            "",
        ),
    ):
        verb, *words = command.split()
        if verb == "provoke":
            (root / "cases/unscriptable-by-nature").mkdir()
            shutil.copy("/sbin/ldconfig", root / "static")
            outputs = {"stdout": {**unchecked, "expect": [{"line": "Copyright"}]}}
            case = {"run": ["${root}/static", "--version"], "outputs": outputs}
            (root / "cases/unscriptable-by-nature/case.json").write_text(json.dumps(case))
        arguments = [build / "tracegold", verb, "--scratch", "out", *words]
        subprocess.run(arguments, cwd=root, env={**os.environ, "EDIT": edit}, stdout=subprocess.DEVNULL, check=False)


def each(browser, selector, expression):
    values = browser.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})")
    assert values, f"nothing is {selector}"
    return values


def check_layout(browser, width, pictures):
    assert browser.value("innerWidth") == width
    assert browser.value("document.documentElement.scrollWidth") <= width
    assert browser.value(LEAST_CONTRAST) >= 4.5
    assert min(each(browser, "main *", "parseFloat(getComputedStyle(e).fontSize)")) >= 12
    for picture in pictures:
        for box in each(browser, picture, "e.getBoundingClientRect().toJSON()"):
            assert box["height"] > 0 and 0 <= box["left"] <= box["right"] <= width, picture


def check_content(browser):
    assert browser.value("document.querySelectorAll('script, img, link').length") == 0
    text = browser.value("document.body.innerText")
    for part in (HOSTILE, "What idle proves", "out/tracegold-idle-", "Again\n", "tracegold run"):
        assert part in text, part
    failures = each(browser, ".result[open]", "'#' + e.id")
    assert len(failures) == 11
    assert each(browser, "nav li a", "e.hash") == failures
    assert max(each(browser, "nav li", "e.getBoundingClientRect().bottom")) <= HEIGHT
    streams = each(browser, f"{failures[-1]} .track", "e.textContent")
    assert streams == ["stream 7 process 1, thread 7", "stream 7 process 0, thread 7"]


def check_contexts(browser):
    """A window has each of its names in full view, and a move has both places."""

    def in_case(name, selector, expression):
        number = next(id for id, text in each(browser, ".result", "[e.id, e.firstChild.innerText]") if name in text)
        return each(browser, f"#{number} {selector}", expression)

    labels = "[e.textContent, e.scrollWidth <= e.clientWidth]"
    for case, names in ("negative", {"step", "forward", "t", "op0", "op1"}), ("flow", {"aten::mul", "MulBackward0"}):
        assert {text for text, fits in in_case(case, ".lane > *", labels) if text and fits} == names
    assert in_case("flow", "line", "e.getBoundingClientRect().height > 10") == [True]
    assert in_case("moved", ".changed td", "e.textContent") == ["forward", "backward"]
    assert "The other 3" in in_case("negative", "summary", "e.textContent")
    assert "looked at:" not in browser.value("document.body.innerText")


def check_verdicts(browser):
    """Names stay whole, every word is explained, and every link has its target."""
    assert max(each(browser, ".verdicts tbody th a", "e.getClientRects().length")) == 1
    legend = browser.value("document.querySelector('.verdicts + .legend').innerText")
    assert all(word in legend for word in each(browser, "td[data-under]", "e.firstChild.textContent"))
    assert all(each(browser, ".verdicts a", "document.getElementById(e.hash.slice(1)) != null"))


def eventually(browser, expression):
    deadline = time.monotonic() + 30
    while not browser.value(expression):
        assert time.monotonic() < deadline, expression
        time.sleep(0.02)


def check_without_mouse(browser):
    """The index leads to the first failure, and the names of its events open by keyboard and close by touch."""
    names = "document.querySelector('#r1 .more')"
    browser.press("Tab")
    browser.press("Enter")
    eventually(browser, "location.hash == '#r1'")
    for _ in range(3):
        if not browser.value(f"{names}.contains(document.activeElement)"):
            browser.press("Tab")
    browser.press("Enter")
    eventually(browser, f"{names}.innerText.includes('at fault')")
    browser.value(f"{names}.scrollIntoView()")
    box = browser.value(f"{names}.firstChild.getBoundingClientRect().toJSON()")
    assert box["height"] >= 24
    browser.tap(round(box["left"]) + 40, round(box["top"]) + 12)
    eventually(browser, f"!{names}.open")


def check_pages(browser, root, screenshots):
    pictures = {
        "run": (
            ".lane .fault",
            ".break",
            "line",
            ".absent",
            ".shares",
            ".sides mark",
            ".grown",
            ".shrunk",
            ".wanted",
            ".around",
        ),
        "provoke": (".verdicts td", ".verdicts .broken"),
        "examine": (".verdicts td",),
    }
    for page, scheme, width in (
        ("examine", "dark", 390),
        ("provoke", "light", 1280),
        ("provoke", "dark", 390),
        ("run", "light", 1280),
        ("run", "dark", 390),
    ):
        browser.open(root / f"{page}.html", scheme, width)
        is_white = browser.value("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
        assert is_white == (scheme == "light")
        for folder in screenshots:
            Path(folder, f"{type(browser).__name__}-{page}-{width}.png").write_bytes(browser.screenshot())
            browser.open(root / f"{page}.html", scheme, width)
        check_layout(browser, width, pictures[page])
        (check_contexts if page == "run" else check_verdicts)(browser)
    check_content(browser)
    check_without_mouse(browser)


def main():
    programs = {kind: next(filter(None, map(shutil.which, kind.programs)), None) for kind in (Chromium, Firefox)}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as running:
        root = Path(folder)
        # They start while the pages are written.
        browsers = [kind(program, root / kind.__name__) for kind, program in programs.items() if program]
        for browser in browsers:
            running.callback(browser.close)
        write_pages(Path(sys.argv[1]).resolve(), root)
        for browser in browsers:
            browser.connect()
            check_pages(browser, root, sys.argv[2:])
    if missing := [kind.__name__ for kind, program in programs.items() if not program]:
        print(f"Not installed: {', '.join(missing)}. Run scripts/install-packages live.")
        sys.exit(1 if os.environ.get("TRACEGOLD_NO_SKIP") == "1" else 77)


if __name__ == "__main__":
    main()

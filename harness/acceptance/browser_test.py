"""Opens an HTML report in headless Chromium, through its debugging pipe.

usage: browser_test.py BUILD_FOLDER [FOLDER FOR SCREENSHOTS]
"""

import base64
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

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


class Browser:
    def __init__(self, program, profile):
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
        flags += [
            "--disable-component-update",
            "--disable-sync",
            "--remote-debugging-pipe",
            f"--user-data-dir={profile}",
        ]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", program, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.events = []
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)

    def receive(self):
        text = b""
        while (byte := self.process.stdout.read(1)) != b"\0":
            assert byte, "Chromium has gone"
            text += byte
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method, **params):
        number = len(self.events) + 1
        self.process.stdin.write(
            json.dumps({"id": number, "method": method, "params": params, **self.session}).encode() + b"\0"
        )
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != number:
            pass
        return reply["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def value(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"]["value"]

    def press(self, key, code, text=""):
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code, text=text)

    def close(self):
        self.process.stdin.close()
        self.process.wait(60)


def write_report(build, root):
    """One case for each kind of picture, one with markup in its names, and one that passes."""
    specimen = [str(build / "tracegold-specimen"), "--scripted"]
    spans = [
        {"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": start, "dur": 500}
        for name, start in (("forward", 0), (HOSTILE, 300))
    ]
    cases = {
        "clock": ([*specimen, "--fault", "mixed-clock", "trace"], "trace.json", "none"),
        "difference": (
            ["sh", "-c", f'{shlex.join(specimen)} summary; sed -i "$EDIT" summary.txt'],
            "summary.txt",
            "exact",
        ),
        "healthy": ([*specimen, "summary"], "summary.txt", "exact"),
        "idle": ([*specimen, "--fault", "idle-row", "top"], "top.txt", "none"),
        "overlap": (["echo", json.dumps(spans)], "stdout", "none"),
    }
    for name, (command, output, golden) in cases.items():
        (root / "cases" / name).mkdir(parents=True)
        (root / "cases" / name / "case.json").write_text(
            json.dumps({"run": command, "outputs": {output: {"golden": golden}}})
        )
    for command, edit in (("update", ""), ("run", "s/20063.4190/20063.4200/")):
        arguments = [build / "tracegold", command, "--scratch", "out", "--html", "report.html"]
        subprocess.run(arguments, cwd=root, env={**os.environ, "EDIT": edit}, stdout=subprocess.DEVNULL, check=False)
    return root / "report.html"


def check_page(browser, page, screenshots):
    browser.call("Network.enable")
    browser.call("Page.enable")
    browser.call("Page.navigate", url=page.as_uri())
    while browser.value("document.readyState + location.protocol") != "completefile:":
        pass
    assert [request["request"]["url"] for request in browser.seen("Network.requestWillBeSent")] == [page.as_uri()]
    assert browser.value("document.querySelectorAll('script, img, link').length") == 0
    assert HOSTILE in browser.value("document.body.innerText")
    assert browser.value("[...document.querySelectorAll('details')].map(e => e.open)") == [True] * 4 + [False]
    for picture in ("path.break", "rect.fault", "table.shares", "table.sides mark"):
        assert browser.value(f"document.querySelector('{picture}').getBoundingClientRect().height") > 0, picture

    backgrounds = set()
    for scheme, width in (("light", 1040), ("dark", 1040), ("light", 400)):
        browser.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        browser.call("Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=False)
        backgrounds.add(browser.value("getComputedStyle(document.body).backgroundColor"))
        assert browser.value(LEAST_CONTRAST) >= 4.5, scheme
        assert browser.value("document.documentElement.scrollWidth") <= width
        for folder in screenshots:
            picture = browser.call("Page.captureScreenshot", captureBeyondViewport=True)["data"]
            Path(folder, f"{scheme}-{width}.png").write_bytes(base64.b64decode(picture))
    assert len(backgrounds) == 2

    browser.press("Tab", 9)
    browser.press("Enter", 13, "\r")
    assert not browser.value("document.querySelector('details').open")


def main():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        print("Chromium is not installed. Run scripts/install-packages live.")
        sys.exit(1 if os.environ.get("TRACEGOLD_NO_SKIP") == "1" else 77)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        page = write_report(Path(sys.argv[1]).resolve(), Path(folder))
        browser = Browser(program, Path(folder, "profile"))
        try:
            check_page(browser, page, sys.argv[2:])
        finally:
            browser.close()


if __name__ == "__main__":
    main()

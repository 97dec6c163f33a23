"""Headless Chromium and Firefox behind one small interface. Each talks only to the test, and opens only local files."""

import base64
import json
import os
import socket
import subprocess
import time
from pathlib import Path
from typing import Any

HEIGHT = 800


class Chromium:
    """Through its debugging pipe."""

    programs = ("chromium", "chromium-browser")

    def __init__(self, program: str, profile: Path) -> None:
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
        flags += ["--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--hide-scrollbars"]
        flags += [f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", program, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.events: list[Any] = []
        self.session: dict[str, str] = {}
        self.unread = b""

    def connect(self) -> None:
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Network.enable")

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "Chromium has gone"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        number = len(self.events) + 1
        request = {"id": number, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != number:
            pass
        assert "result" in reply, reply
        return reply["result"]

    def open(self, page: Path, scheme: str, width: int) -> None:
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=HEIGHT, deviceScaleFactor=1, mobile=False)
        self.value("window.stale = true")
        before = len(self.events)
        self.call("Page.navigate", url=page.as_uri())
        while self.value("!window.stale && document.readyState") != "complete":
            time.sleep(0.02)
        requests = [event for event in self.events[before:] if event.get("method") == "Network.requestWillBeSent"]
        assert {request["params"]["request"]["url"] for request in requests} <= {page.as_uri()}

    def value(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def press(self, key: str) -> None:
        code, text = {"Tab": (9, ""), "Enter": (13, "\r")}[key]
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code, text=text)

    def tap(self, x: int, y: int) -> None:
        self.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": x, "y": y}])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot", captureBeyondViewport=True)["data"])

    def close(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()
        self.process.wait(60)


class Firefox:
    """Through Marionette. Its window cannot be as narrow as a phone, so the page is shown in a frame."""

    programs = ("firefox-esr", "firefox")

    def __init__(self, program: str, profile: Path) -> None:
        settings = {
            "marionette.port": 0,  # any that is free; Firefox writes it into the profile
            "network.dns.disabled": True,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
            "app.normandy.enabled": False,
            "app.update.disabledForTesting": True,
            "browser.region.network.url": "",
            "browser.newtabpage.enabled": False,
            "browser.startup.page": 0,
            "datareporting.healthreport.uploadEnabled": False,
            "datareporting.policy.dataSubmissionEnabled": False,
            "datareporting.usage.uploadEnabled": False,
            "dom.push.connection.enabled": False,
            "toolkit.telemetry.enabled": False,
            "ui.useOverlayScrollbars": 1,
        }
        self.profile = profile
        profile.mkdir()
        (profile / "user.js").write_text(
            "".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
        )
        self.process = subprocess.Popen(
            [program, "--headless", "--marionette", "--no-remote", "--profile", profile],
            env={**os.environ, "HOME": str(profile), "MOZ_CRASHREPORTER_DISABLE": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def connect(self) -> None:
        port = self.profile / "MarionetteActivePort"
        while not (port.exists() and port.read_text()):
            assert self.process.poll() is None, "Firefox has gone"
            time.sleep(0.05)
        self.stream = socket.create_connection(("127.0.0.1", int(port.read_text())), timeout=120).makefile("rwb")
        self.receive()
        self.call("NewSession")
        self.call("SetWindowRect", width=1400, height=HEIGHT + 200)

    def receive(self) -> Any:
        length = b""
        while (byte := self.stream.read(1)) != b":":
            assert byte, "Firefox has gone"
            length += byte
        return json.loads(self.stream.read(int(length)))

    def call(self, command: str, **params: Any) -> Any:
        request = json.dumps([0, 0, f"WebDriver:{command}", params]).encode()
        self.stream.write(b"%d:%b" % (len(request), request))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert error is None, error
        return result.get("value") if result else None

    def open(self, page: Path, scheme: str, width: int) -> None:
        # A frame's page prefers the colour scheme that the frame has.
        frame = page.with_name(f"{page.stem}-{scheme}-{width}.html")
        style = f"border: 0; width: {width}px; height: {HEIGHT}px; color-scheme: {scheme}"
        frame.write_text(f'<!doctype html><body style="margin: 0"><iframe src="{page.name}" style="{style}"></iframe>')
        self.call("Navigate", url=frame.as_uri())
        self.value("document.querySelector('iframe').focus()")
        self.call("SwitchToFrame", id=0)

    def value(self, expression: str) -> Any:
        return self.call("ExecuteScript", script=f"return {expression}", args=[])

    def press(self, key: str) -> None:
        code = {"Tab": "\ue004", "Enter": "\ue006"}[key]
        actions = [{"type": kind, "value": code} for kind in ("keyDown", "keyUp")]
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def tap(self, x: int, y: int) -> None:
        actions: list[Any] = [{"type": "pointerMove", "x": x, "y": y}]
        actions += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        finger = {"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}, "actions": actions}
        self.call("PerformActions", actions=[finger])

    def screenshot(self) -> bytes:
        height = self.value("document.documentElement.scrollHeight")
        self.call("SwitchToParentFrame")
        self.value(f"document.querySelector('iframe').style.height = '{height}px'")
        picture = self.call("TakeScreenshot", full=True)
        self.call("SwitchToFrame", id=0)
        return base64.b64decode(picture)

    def close(self) -> None:
        self.process.terminate()
        self.process.wait(60)

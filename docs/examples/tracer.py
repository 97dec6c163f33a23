"""Stands in for your profiler: `python3 tracer.py PROGRAM` writes trace.json. It has one fault: it escapes no name."""

import runpy
import sys
import time
from pathlib import Path
from types import FrameType

EVENT = '{"ph": "X", "pid": 1, "tid": 1, "name": "%s", "ts": %.3f, "dur": %.3f}'
starts: list[int] = []
events: list[str] = []


def record(frame: FrameType, event: str, _: object) -> None:
    if frame.f_code.co_filename != sys.argv[1]:
        return
    if event == "call":
        starts.append(time.monotonic_ns())
    elif event == "return":
        start = starts.pop()
        events.append(EVENT % (frame.f_code.co_name, start / 1000, (time.monotonic_ns() - start) / 1000))


sys.setprofile(record)
runpy.run_path(sys.argv[1], run_name="__main__")
sys.setprofile(None)
Path("trace.json").write_text("[" + ",\n".join(events) + "]\n", encoding="utf-8")

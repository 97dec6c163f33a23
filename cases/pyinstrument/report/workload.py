"""Spends three quarters of its time in heavy and one in light, and writes one session in two ways."""

import time
from pathlib import Path

from pyinstrument import Profiler
from pyinstrument.renderers import JSONRenderer, SpeedscopeRenderer


def heavy() -> None:
    time.sleep(0.9)


def light() -> None:
    time.sleep(0.3)


def main() -> None:
    heavy()
    light()


with Profiler() as profiler:
    main()
Path("report.json").write_text(profiler.output(JSONRenderer()))
Path("speedscope.json").write_text(profiler.output(SpeedscopeRenderer()))

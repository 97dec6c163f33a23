"""Calls `tracegold judge`, which does all the work."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from . import scripted
from .scripted import Verdict


class ProfileMismatch(AssertionError):
    """The profiler's output is wrong, or differs from its golden."""


class TracegoldError(RuntimeError):
    """Nothing was judged: the program is missing, or the arguments are wrong."""


class Moment(NamedTuple):
    steady_ns: int
    system_ns: int

    @staticmethod
    def now() -> Moment:
        return Moment(time.monotonic_ns(), time.time_ns())


@dataclass
class Settings:
    program: str
    update: bool
    variant: str
    keep: str
    # Paths in the settings and in messages start here, wherever a test has gone since.
    directory: Path = field(default_factory=Path.cwd)

    @staticmethod
    def from_environment() -> Settings:
        return Settings(
            program=os.environ.get("TRACEGOLD_PROGRAM") or "tracegold",
            update=os.environ.get("TRACEGOLD_UPDATE", "").lower() in ("1", "true", "on", "yes"),
            variant=os.environ.get("TRACEGOLD_VARIANT", ""),
            keep=os.environ.get("TRACEGOLD_KEEP", ""),
        )

    def as_environment(self) -> dict[str, str]:
        return {
            "TRACEGOLD_PROGRAM": self.program,
            "TRACEGOLD_UPDATE": "1" if self.update else "",
            "TRACEGOLD_VARIANT": self.variant,
            "TRACEGOLD_KEEP": self.keep,
        }


def path_of(output: object, folder: Path, number: int) -> str:
    """Text of more than one line, bytes, a list or a dictionary is written to a file that is named by its position."""
    if isinstance(output, os.PathLike) or (isinstance(output, str) and "\n" not in output):
        return str(os.path.abspath(output))
    file = folder / f"{number}.{'txt' if isinstance(output, (str, bytes)) else 'json'}"
    try:
        text = output if isinstance(output, (str, bytes)) else json.dumps(output, indent=1)
    except (TypeError, ValueError) as problem:
        raise TracegoldError(f"Output {number} is no path, text, list or dictionary: {problem}.") from None
    file.write_bytes(text.encode() if isinstance(text, str) else text)
    return str(file)


@dataclass(repr=False)  # pytest prints the fixtures of a failed test
class Judge:
    """Judges the files of one test. This is what the `tracegold` fixture gives."""

    settings: Settings
    test_file: Path
    test_name: list[str]  # its classes, then the test with its parameters
    started: Callable[[], Moment]
    again: list[str]  # the command that runs this test
    accept: list[str]  # the one that regenerates its goldens
    tell: Callable[[str], None]  # takes the warnings and changed goldens of a pass
    alone: list[str]  # runs only this test, with this interpreter
    _names: list[str] = field(default_factory=list)
    _scripted_verdicts: list[Verdict] = field(default_factory=list)

    def __call__(self, *outputs: object, name: str | None = None, timed: bool = True, **keys: object) -> None:
        """Applies the rules, the expectations and the goldens to files, folders, text, or lists and dictionaries.

        `keys` are those of an output in a case file, such as `expect` and `golden`. `name` tells the calls of one test
        apart, which are otherwise numbered. `timed=False` is for files that were recorded before the test began.
        """
        __tracebackhide__ = True
        program = self.settings.program
        parts = [self.test_file.stem, *self.test_name, *self._claim(name)]
        is_scripted = keys.get("clocks") == "scripted"
        if scripted.is_second_run():
            if is_scripted:
                scripted.hand_back(self._judge(outputs, parts, timed, keys))
            return
        try:
            status, printed = self._next_scripted_verdict() if is_scripted else self._judge(outputs, parts, timed, keys)
        except OSError as problem:
            raise TracegoldError(
                f"{program} cannot be started: {problem.strerror}. "
                "Put tracegold on the PATH, or name it in TRACEGOLD_PROGRAM."
            ) from None
        if status == 1 and printed.startswith("FAIL "):
            raise ProfileMismatch(printed)
        if status != 0 or not printed.startswith("PASS "):
            raise TracegoldError(f"{program} could not judge (exit status {status}).\n{printed}")
        if "\n" in printed:
            self.tell(printed)

    def _next_scripted_verdict(self) -> Verdict:
        settings = self.settings
        if not self._scripted_verdicts:
            self._scripted_verdicts = scripted.run_again(
                settings.program, self.alone, settings.directory, settings.as_environment()
            )
        return self._scripted_verdicts.pop(0)

    def _judge(self, outputs: tuple[object, ...], parts: list[str], timed: bool, keys: dict[str, object]) -> Verdict:
        settings = self.settings
        command = [settings.program, "judge", "--color=never", f"--root={self.test_file.parent / 'tracegold'}"]
        command += [f"--name={part}" for part in parts]
        command += [f"--keys={json.dumps(keys, indent=1)}", f"--var=python={sys.prefix}"]
        command += [f"--again={shlex.join(self.again)}", f"--accept={shlex.join(self.accept)}"]
        if timed:
            started = self.started()
            command.append(f"--since={started.system_ns},{started.steady_ns}")
        if settings.update:
            command.append("--update")
        if settings.variant:
            command.append(f"--variant={settings.variant}")
        if settings.keep:
            command.append(f"--scratch={settings.keep}")
        with tempfile.TemporaryDirectory(prefix="tracegold-") as folder:
            command += [path_of(output, Path(folder), number) for number, output in enumerate(outputs, 1)]
            ran = subprocess.run(
                command, cwd=settings.directory, stdin=subprocess.DEVNULL, capture_output=True, check=False
            )
        return Verdict(ran.returncode, (ran.stdout + ran.stderr).decode(errors="replace").rstrip())

    def _claim(self, name: str | None) -> list[str]:
        # Numbered apart from the named calls, so that adding one of those moves no golden.
        if name is None:
            self._names.append("")
            number = self._names.count("")
            return [] if number == 1 else [str(number)]
        if not name or name.isdigit() or name in self._names:
            raise TracegoldError(f"name={name!r} is empty, a number, or used already in this test.")
        self._names.append(name)
        return [name]

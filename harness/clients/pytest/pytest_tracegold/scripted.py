"""Runs one test again, alone and on scripted clocks, so that its times do not depend on which tests ran before."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

# Names the file in which the second run leaves its verdicts for the first.
_VARIABLE = "TRACEGOLD_SCRIPTED_TEST"


class Verdict(NamedTuple):
    status: int
    printed: str


def is_second_run() -> bool:
    return _VARIABLE in os.environ


def sleep_until_round_time() -> None:
    """It then no longer matters how often the imports read the clock. Python rounds a sleep up."""
    period_ns = 500_000_000
    time.sleep((period_ns - time.monotonic_ns() % period_ns - 0.5) / 1e9)


def hand_back(verdict: Verdict) -> None:
    with open(os.environ[_VARIABLE], "a", encoding="utf-8") as file:
        print(json.dumps(verdict), file=file)


def run_again(program: str, test: list[str], directory: Path, variables: dict[str, str]) -> list[Verdict]:
    """One verdict for each call that the test got to, and then one that says why there are no more."""
    with tempfile.NamedTemporaryFile("r", encoding="utf-8", prefix="tracegold-") as verdicts:
        ran = subprocess.run(
            [program, "script", "--color=never", "--", *test],
            cwd=directory,
            env={**os.environ, **variables, _VARIABLE: verdicts.name},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        printed = (ran.stdout + ran.stderr).decode(errors="replace").rstrip()
        ending = Verdict(2, f"On scripted clocks the test did not get to this call.\n{printed}")
        return [*(Verdict(*json.loads(line)) for line in verdicts), ending]

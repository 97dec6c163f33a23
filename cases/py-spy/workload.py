"""Spends three quarters of its time in heavy and one in light, or the other way round with REVERSE_SPLIT=1."""

import os
import random
import time


def heavy(steps: int) -> None:
    for _ in range(steps):
        pass


def light(steps: int) -> None:
    for _ in range(steps):
        pass


def main() -> None:
    first, second = (1, 3) if os.environ.get("REVERSE_SPLIT") == "1" else (3, 1)
    # The sampler goes by the wall clock. Short slices share the machine's load evenly, and uneven ones cannot fall in
    # step with the sampler.
    end = time.monotonic() + 3
    while time.monotonic() < end:
        steps = random.randrange(20_000, 60_000)
        heavy(first * steps)
        light(second * steps)


main()

"""A workload for samplers: three quarters of its time are in `heavy`, and one in `light`."""

import random
import time


def heavy(seconds: float) -> None:
    end = time.monotonic() + 3 * seconds
    while time.monotonic() < end:
        pass


def light(seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def main() -> None:
    lengths = random.Random(1)
    for _ in range(100):
        seconds = lengths.uniform(0.002, 0.008)
        heavy(seconds)
        light(seconds)


main()

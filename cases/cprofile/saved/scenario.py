"""Saves cProfile's statistics of two sleeps in the ratio 3:1, and prints the table that pstats makes of the file."""

import cProfile
import pstats
import time


def heavy() -> None:
    time.sleep(0.03)


def light() -> None:
    time.sleep(0.01)


def workload() -> None:
    for _ in range(5):
        heavy()
        light()


if __name__ == "__main__":
    cProfile.run("workload()", "saved.pstats")
    pstats.Stats("saved.pstats").strip_dirs().print_stats()

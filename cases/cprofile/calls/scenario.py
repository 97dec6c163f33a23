"""Prints cProfile's table for a recursion and three sleeps."""

import cProfile
import time


def fibonacci(n: int) -> int:
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def workload() -> None:
    fibonacci(6)
    for _ in range(3):
        time.sleep(0.02)


if __name__ == "__main__":
    profiler = cProfile.Profile()
    profiler.runcall(workload)
    profiler.print_stats("tottime")

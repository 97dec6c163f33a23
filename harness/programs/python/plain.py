"""Two busy functions, a nap, and a brief function that only a tracer sees."""

import time

from truth import ROUND, Call, write_truth  # examine puts that file here


def heavy() -> None:
    with Call("heavy") as call:
        while call.needs(350):
            for _ in ROUND:
                pass


def light() -> None:
    with Call("light") as call:
        call.keep(150)
        while call.needs(150):
            for _ in ROUND:
                pass


def nap() -> None:
    with Call("nap") as call:
        time.sleep(0.8)
        call.has_slept()


def brief() -> None:
    with Call("brief"):
        pass


def workload() -> None:
    with Call("workload"):
        for _ in range(3):
            heavy()
            light()
        nap()
        for _ in range(200):
            brief()


workload()
write_truth()

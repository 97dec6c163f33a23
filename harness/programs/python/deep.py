"""Stacks of 2, 25 and 300 frames."""

from truth import ROUND, Call, write_truth  # examine puts that file here


def shallow_end() -> None:
    with Call("shallow_end") as call:
        while call.needs(600):
            for _ in ROUND:
                pass


def middle_end() -> None:
    with Call("middle_end") as call:
        while call.needs(700):
            for _ in ROUND:
                pass


def deep_end() -> None:
    with Call("deep_end") as call:
        while call.needs(700):
            for _ in ROUND:
                pass


def step_down(depth: int) -> None:
    with Call("step_down"):
        if depth > 0:
            step_down(depth - 1)
        else:
            middle_end()


def plunge(depth: int) -> None:
    with Call("plunge"):
        if depth > 0:
            plunge(depth - 1)
        else:
            deep_end()


def shallow_start() -> None:
    with Call("shallow_start"):
        shallow_end()


def middle_start() -> None:
    with Call("middle_start"):
        step_down(22)


def deep_start() -> None:
    with Call("deep_start"):
        plunge(297)


shallow_start()
middle_start()
deep_start()
write_truth()

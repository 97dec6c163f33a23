"""A function that calls itself, and two that call each other."""

from truth import ROUND, Call, write_truth  # examine puts that file here


def at_the_bottom() -> None:
    with Call("at_the_bottom") as call:
        while call.needs(100):
            for _ in ROUND:
                pass


def on_the_way() -> None:
    with Call("on_the_way") as call:
        while call.needs(200):
            for _ in ROUND:
                pass


def branching(depth: int) -> None:
    with Call("branching"):
        if depth == 0:
            at_the_bottom()
        else:
            branching(depth - 1)
            branching(depth - 1)


def ping(depth: int) -> None:
    with Call("ping"):
        pong(depth)


def pong(depth: int) -> None:
    with Call("pong"):
        on_the_way()
        if depth > 0:
            ping(depth - 1)


def afterwards() -> None:
    with Call("afterwards") as call:
        while call.needs(500):
            for _ in ROUND:
                pass


def workload() -> None:
    with Call("workload"):
        branching(3)
        ping(2)
        afterwards()


workload()
write_truth()

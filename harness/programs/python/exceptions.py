"""An exception that unwinds several frames, with work before, during and after."""

from truth import ROUND, Call, write_truth  # examine puts that file here


def thrower() -> None:
    with Call("thrower") as call:
        while call.needs(250):
            for _ in ROUND:
                pass
        raise KeyError


def cleanup() -> None:
    with Call("cleanup") as call:
        while call.needs(200):
            for _ in ROUND:
                pass


def recover() -> None:
    with Call("recover") as call:
        while call.needs(200):
            for _ in ROUND:
                pass


def afterwards() -> None:
    with Call("afterwards") as call:
        while call.needs(600):
            for _ in ROUND:
                pass


def passing() -> None:
    with Call("passing"):
        thrower()


def guarding() -> None:
    with Call("guarding"):
        try:
            passing()
        finally:
            cleanup()


def workload() -> None:
    with Call("workload"):
        for _ in range(2):
            try:
                guarding()
            except KeyError:
                recover()
        afterwards()


workload()
write_truth()

"""Work between short sleeps, a wait for a lock, and one for a descriptor."""

import select
import threading
import time

from truth import ROUND, Call, write_truth  # examine puts that file here


def busy() -> None:
    with Call("busy") as call:
        while call.needs(90):
            for _ in ROUND:
                pass


def dozing() -> None:
    with Call("dozing") as call:
        time.sleep(0.06)
        call.has_slept()


def locked_out() -> None:
    with Call("locked_out") as call:
        threading.Event().wait(0.6)
        call.has_slept()


def selecting() -> None:
    with Call("selecting") as call:
        select.select([], [], [], 0.6)
        call.has_slept()


def afterwards() -> None:
    with Call("afterwards") as call:
        while call.needs(500):
            for _ in ROUND:
                pass


def workload() -> None:
    with Call("workload"):
        for _ in range(10):
            busy()
            dozing()
        locked_out()
        selecting()
        afterwards()


workload()
write_truth()

"""A thread that ends early, and two whose calls overlap."""

import threading
import time

from truth import ROUND, Call, write_truth  # examine puts that file here


def short() -> None:
    with Call("short", "first") as call:
        while call.needs(500):
            for _ in ROUND:
                pass


def waiter() -> None:
    with Call("waiter", "second") as call:
        time.sleep(0.3)
        call.has_slept()


def lasting() -> None:
    with Call("lasting", "third") as call:
        while call.needs(800):
            for _ in ROUND:
                pass


def afterwards() -> None:
    with Call("afterwards") as call:
        while call.needs(700):
            for _ in ROUND:
                pass


# All three exist at one time, so that none gets the id of another.
go = [threading.Event() for _ in range(3)]
jobs = [short, waiter, lasting]


def when_told(index: int) -> None:
    go[index].wait()
    jobs[index]()


workers = [threading.Thread(target=when_told, args=(index,)) for index in range(3)]
for worker in workers:
    worker.start()
go[0].set()
workers[0].join()
go[1].set()
time.sleep(0.05)
go[2].set()
for worker in workers:
    worker.join()
afterwards()
write_truth()

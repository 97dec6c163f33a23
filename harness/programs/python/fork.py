"""A child process works, and then its parent."""

import os

from truth import ROUND, Call, write_truth  # examine puts that file here


def in_child() -> None:
    with Call("in_child", "child process") as call:
        while call.needs(1000):
            for _ in ROUND:
                pass


def in_parent() -> None:
    with Call("in_parent") as call:
        while call.needs(1000):
            for _ in ROUND:
                pass


child = os.fork()
if child == 0:
    in_child()
    write_truth()
    os._exit(0)
os.waitpid(child, 0)
in_parent()
write_truth()

"""Half of the time is spent in a signal handler."""

import os
import signal

from truth import ROUND, Call, write_truth  # examine puts that file here


def on_signal(*_signal: object) -> None:
    with Call("on_signal", has_known_callers=False) as call:
        while call.needs(1000):
            for _ in ROUND:
                pass


def afterwards() -> None:
    with Call("afterwards") as call:
        while call.needs(1000):
            for _ in ROUND:
                pass


signal.signal(signal.SIGUSR1, on_signal)
os.kill(os.getpid(), signal.SIGUSR1)
afterwards()
write_truth()

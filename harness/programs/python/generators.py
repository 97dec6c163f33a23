"""A throw through `yield from`, and a cancel through `await`."""

import asyncio
import contextlib
import types
from collections.abc import Generator

from truth import ROUND, Call, write_truth  # examine puts that file here


def cleanup() -> None:
    with Call("cleanup") as call:
        while call.needs(700):
            for _ in ROUND:
                pass


def on_cancel() -> None:
    with Call("on_cancel") as call:
        while call.needs(700):
            for _ in ROUND:
                pass


def afterwards() -> None:
    with Call("afterwards") as call:
        while call.needs(600):
            for _ in ROUND:
                pass


def inner_generator() -> Generator[None, None, None]:
    try:
        yield
    except KeyError:
        cleanup()


def outer_generator() -> Generator[None, None, None]:
    yield from inner_generator()


@types.coroutine
def suspend() -> Generator[None, None, None]:
    yield


async def inner_task() -> None:
    try:
        await suspend()
    finally:
        on_cancel()


async def outer_task() -> None:
    await inner_task()


def workload() -> None:
    with Call("workload"):
        generator, task = outer_generator(), outer_task()
        next(generator)
        task.send(None)
        # A profiler may count each resumption as a call, or only the first.
        ended, cancelled = contextlib.suppress(StopIteration), contextlib.suppress(asyncio.CancelledError)
        with Call("outer_generator", is_counted=False), Call("inner_generator", is_counted=False), ended:
            generator.throw(KeyError)
        with Call("outer_task", is_counted=False), Call("inner_task", is_counted=False), cancelled:
            task.throw(asyncio.CancelledError)
        afterwards()


workload()
write_truth()

"""Code that is slow to compile, functions that are made and dropped in turn, and two with the same label."""

import gc
from collections.abc import Callable

from truth import ROUND, Call, write_truth  # examine puts that file here

SOURCE = """
def {name}():
    with Call("{name}") as call:
        while call.needs({milliseconds}):
            for _ in ROUND:
                pass
"""


def make(name: str, milliseconds: int) -> Callable[[], None]:
    made: dict[str, Callable[[], None]] = {}
    exec(SOURCE.format(name=name, milliseconds=milliseconds), {"Call": Call, "ROUND": ROUND}, made)
    return made[name]


def slow_to_compile() -> None:
    """Each `finally` is compiled twice. So a sampler sees this file being compiled, as it would a long one."""
    try:
        gc.collect()
    finally:
        try:
            gc.collect()
        finally:
            try:
                gc.collect()
            finally:
                try:
                    gc.collect()
                finally:
                    try:
                        gc.collect()
                    finally:
                        try:
                            gc.collect()
                        finally:
                            try:
                                gc.collect()
                            finally:
                                try:
                                    gc.collect()
                                finally:
                                    try:
                                        gc.collect()
                                    finally:
                                        try:
                                            print(*gc.get_count(), *gc.get_stats(), *gc.get_threshold())
                                        finally:
                                            gc.collect()
                                        try:
                                            print(*gc.get_count(), *gc.get_stats(), *gc.get_threshold())
                                        finally:
                                            gc.collect()
                                        try:
                                            print(*gc.get_count(), *gc.get_stats(), *gc.get_threshold())
                                        finally:
                                            gc.collect()
                                        try:
                                            print(*gc.get_count(), *gc.get_stats(), *gc.get_threshold())
                                        finally:
                                            gc.collect()


def workload() -> None:
    with Call("workload"):
        twins = [make("twin", 0), make("twin", 0)]
        for number in range(4):
            make(f"made_{number}", 500)()
            gc.collect()
        for twin, times in zip(twins, (100, 10)):
            for _ in range(times):
                twin()


workload()
write_truth()

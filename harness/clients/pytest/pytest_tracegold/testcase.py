"""For the methods of a unittest.TestCase, which cannot take a fixture."""

from __future__ import annotations

import inspect
import os
import sys
import unittest
from collections.abc import Callable
from pathlib import Path

from . import scripted
from .judge import Judge, Moment, Settings

if scripted.is_second_run():
    scripted.sleep_until_round_time()

# unittest does not say when a test began, so without pytest the run counts from here.
_IMPORTED = Moment.now()
_SETTINGS = Settings.from_environment()

# The plugin sets this while pytest runs a test.
pytest_judge: Callable[[], Judge] | None = None
_judges: dict[int, Judge] = {}


def assert_profile(
    test: unittest.TestCase, *outputs: object, name: str | None = None, timed: bool = True, **keys: object
) -> None:
    """As the `tracegold` fixture. The goldens are the same whether pytest or unittest runs the test."""
    __tracebackhide__ = True
    if id(test) not in _judges:
        _judges[id(test)] = _judge_for(test)
        test.addCleanup(_judges.pop, id(test))
    _judges[id(test)](*outputs, name=name, timed=timed, **keys)


def _judge_for(test: unittest.TestCase) -> Judge:
    file = _file_of(type(test))
    test_name = [type(test).__name__, test._testMethodName]
    if pytest_judge is not None:
        judge = pytest_judge()
        judge.test_file, judge.test_name = file, test_name
        return judge
    alone = again = [sys.executable, os.path.relpath(file, _SETTINGS.directory), ".".join(test_name)]
    if _SETTINGS.variant:
        again = ["env", f"TRACEGOLD_VARIANT={_SETTINGS.variant}", *again]
    return Judge(
        _SETTINGS, file, test_name, lambda: _IMPORTED, again, ["env", "TRACEGOLD_UPDATE=1", *again], print, alone
    )


def _file_of(test_class: type) -> Path:
    # PyTorch makes a class for each device, whose __module__ is the one that made it, and puts it in the test's file.
    for frame in inspect.stack(context=0):
        names = frame.frame.f_globals
        if names.get(test_class.__name__) is test_class and "__file__" in names:
            return _SETTINGS.directory / str(names["__file__"])
    return _SETTINGS.directory / inspect.getfile(test_class)

"""The `tracegold` fixture and the --tracegold-* options."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from . import scripted, testcase
from .judge import Judge, Moment, Settings
from .orphans import find_orphans

_SETTINGS = pytest.StashKey[Settings]()
_STARTED = pytest.StashKey[Moment]()
_SHARED_FIXTURES = pytest.StashKey[dict[str, Moment]]()
_COLLECTED = pytest.StashKey[dict[Path, list[list[str]]]]()
# These last for the session and record nothing. Nearly every test has the first, through tmp_path.
_BYSTANDERS = ("tmp_path_factory", "tmpdir_factory", "pytestconfig")


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("tracegold").addoption
    add("--tracegold-update", action="store_true", help="Regenerate goldens, except for outputs that show a fault.")
    add("--tracegold-orphans", action="store_true", help="List the goldens of tests that are gone.")
    add("--tracegold-prune", action="store_true", help="Remove the goldens of tests that are gone.")
    add("--tracegold-variant", metavar="NAME", help="Use the goldens of another release or platform.")
    add("--tracegold-keep", metavar="DIR", help="Where the outputs of failures go. Default: the temporary folder.")
    add("--tracegold-program", metavar="FILE", help="Default: tracegold on the PATH.")


def pytest_configure(config: pytest.Config) -> None:
    settings = Settings.from_environment()
    settings.directory = config.invocation_params.dir
    for key in ("update", "variant", "keep", "program"):
        setattr(settings, key, config.getoption(f"tracegold_{key}") or getattr(settings, key))
    config.stash[_SETTINGS] = settings
    config.stash[_SHARED_FIXTURES] = {}
    config.stash[_COLLECTED] = {}
    is_partial = any("::" in argument for argument in config.args) or config.getoption("lf", False)
    if _asks_for_orphans(config) and (is_partial or config.getoption("numprocesses", None)):
        raise pytest.UsageError("To find the goldens of tests that are gone, collect whole files, without --lf or -n.")


def _asks_for_orphans(config: pytest.Config) -> bool:
    return bool(config.getoption("tracegold_orphans") or config.getoption("tracegold_prune"))


def _name_of(item: pytest.Item) -> list[str]:
    return [node.name for node in item.listchain() if isinstance(node, pytest.Class)] + [item.name]


def pytest_itemcollected(item: pytest.Item) -> None:
    """This is called before -k and -m leave any out."""
    item.config.stash[_COLLECTED].setdefault(item.path, []).append(_name_of(item))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Iterator[None]:
    if scripted.is_second_run():
        scripted.sleep_until_round_time()
    item.stash[_STARTED] = Moment.now()
    outer, testcase.pytest_judge = testcase.pytest_judge, lambda: _judge_for(item)
    yield
    testcase.pytest_judge = outer


@pytest.hookimpl(tryfirst=True)
def pytest_fixture_setup(fixturedef: Any, request: pytest.FixtureRequest) -> None:
    if fixturedef.scope != "function" and fixturedef.argname not in _BYSTANDERS:
        request.config.stash[_SHARED_FIXTURES].setdefault(fixturedef.argname, Moment.now())


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call() -> None:
    # Fixtures read the clock as often as they find files, such as the temporary folders of earlier sessions.
    if scripted.is_second_run():
        scripted.sleep_until_round_time()


@pytest.fixture
def tracegold(request: pytest.FixtureRequest) -> Judge:
    """Judges the files that the test wrote: tracegold(path, expect=[{"event": "aten::mm", "count": 1}])."""
    return _judge_for(request.node)


def _judge_for(item: pytest.Item) -> Judge:
    settings = item.config.stash[_SETTINGS]

    def started() -> Moment:
        # A fixture that tests share, or setUpClass, may have recorded the profile during an earlier test. The request
        # also knows those that the test has asked for by name since it began.
        shared = item.config.stash[_SHARED_FIXTURES]
        names: Any = getattr(getattr(item, "_request", None), "fixturenames", None) or getattr(item, "fixturenames", ())
        return min([item.stash[_STARTED], *(shared[name] for name in names if name in shared)])

    test_name = _name_of(item)
    again = ["pytest", "::".join([os.path.relpath(item.path, settings.directory), *test_name])]
    alone = [sys.executable, "-m", *again, *(f"-p{plugin}" for plugin in item.config.option.plugins)]
    if item.config.pluginmanager.hasplugin("xdist"):
        alone.append("-n0")
    if settings.variant:
        again.append(f"--tracegold-variant={settings.variant}")
    if item.config.getoption("tracegold_program"):
        again.append(f"--tracegold-program={settings.program}")

    def tell(text: str) -> None:
        item.add_report_section("call", "tracegold", text)  # a report also gets back from a worker of xdist

    return Judge(settings, item.path, test_name, started, again, [*again, "--tracegold-update"], tell, alone)


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    reports = [report for outcome in ("passed", "failed") for report in terminalreporter.getreports(outcome)]
    told = [text for report in reports for _, text in report.get_sections("Captured tracegold")]
    if _asks_for_orphans(config):
        if any(report.when == "collect" for report in terminalreporter.getreports("error")):
            told.append("Some tests could not be collected, so no golden is taken for an orphan.")
        else:
            found = find_orphans(config.stash[_SETTINGS], config.stash[_COLLECTED], config.getoption("tracegold_prune"))
            told.append(found or "Every golden has its test.")
    if told:
        terminalreporter.section("tracegold")
        terminalreporter.line("\n".join(told))

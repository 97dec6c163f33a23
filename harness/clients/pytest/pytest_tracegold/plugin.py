"""The `tracegold` fixture and the --tracegold-* options."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

import pytest

from . import testcase
from .judge import Judge, Moment, Settings

_SETTINGS = pytest.StashKey[Settings]()
_STARTED = pytest.StashKey[Moment]()
_SHARED_FIXTURES = pytest.StashKey[dict[str, Moment]]()
# These last for the session and record nothing. Nearly every test has the first, through tmp_path.
_BYSTANDERS = ("tmp_path_factory", "tmpdir_factory", "pytestconfig")


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("tracegold").addoption
    add("--tracegold-update", action="store_true", help="Regenerate goldens, except for outputs that show a fault.")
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


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Iterator[None]:
    item.stash[_STARTED] = Moment.now()
    outer, testcase.pytest_judge = testcase.pytest_judge, lambda: _judge_for(item)
    yield
    testcase.pytest_judge = outer


@pytest.hookimpl(tryfirst=True)
def pytest_fixture_setup(fixturedef: Any, request: pytest.FixtureRequest) -> None:
    if fixturedef.scope != "function" and fixturedef.argname not in _BYSTANDERS:
        request.config.stash[_SHARED_FIXTURES].setdefault(fixturedef.argname, Moment.now())


@pytest.fixture
def tracegold(request: pytest.FixtureRequest) -> Judge:
    """Judges the files that the test wrote: tracegold(path, expect=[{"event": "aten::mm", "count": 1}])."""
    return _judge_for(request.node)


def _judge_for(item: pytest.Item) -> Judge:
    settings = item.config.stash[_SETTINGS]
    # A fixture that tests share, or setUpClass, may have recorded the profile during an earlier test.
    shared = item.config.stash[_SHARED_FIXTURES]
    started = min(
        [item.stash[_STARTED], *(shared[name] for name in getattr(item, "fixturenames", ()) if name in shared)]
    )
    test_name = [node.name for node in item.listchain() if isinstance(node, pytest.Class)] + [item.name]
    again = ["pytest", "::".join([os.path.relpath(item.path, settings.directory), *test_name])]
    if settings.variant:
        again.append(f"--tracegold-variant={settings.variant}")
    if item.config.getoption("tracegold_program"):
        again.append(f"--tracegold-program={settings.program}")

    def tell(text: str) -> None:
        item.add_report_section("call", "tracegold", text)  # a report also gets back from a worker of xdist

    return Judge(settings, item.path, test_name, started, again, [*again, "--tracegold-update"], tell)


def pytest_terminal_summary(terminalreporter: Any) -> None:
    reports = [report for outcome in ("passed", "failed") for report in terminalreporter.getreports(outcome)]
    told = [text for report in reports for _, text in report.get_sections("Captured tracegold")]
    if told:
        terminalreporter.section("tracegold")
        terminalreporter.line("\n".join(told))

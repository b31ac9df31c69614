"""A pytest plug-in that fails each test during which WeftCL's check mode reports a fault.

`weftcl run --check -- pytest` finds it by itself. Every pytest process, such as a worker of pytest-xdist, makes a
journal to which the driver adds the reports of that process and of its children. device/check/journal.h in WeftCL's
source describes the format.
"""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Generator, Iterable
from typing import Any, NamedTuple

import pytest

JOURNALS = "WEFTCL_JOURNALS"
HEADER = b"WeftCL journal 1\0"


class Record(NamedTuple):
    kind: str
    id: str
    stream: str = ""
    process: str = ""
    title: str = ""
    text: str = ""


def parse_reports(content: bytes) -> list[Record]:
    """Gives the first report of each fault."""
    reports: dict[str, Record] = {}
    for record in content.decode(errors="replace").split("\0"):
        fields = record.split("\t", len(Record._fields) - 1)
        if fields[0] == "report" and len(fields) == len(Record._fields):
            reports.setdefault(fields[1], Record(*fields))
    return list(reports.values())


def stream_id(descriptor: int) -> str:
    try:
        status = os.fstat(descriptor)
    except OSError:
        return ""
    return f"{status.st_dev}:{status.st_ino}"


class Journal:
    def __init__(self) -> None:
        descriptor, self.path = tempfile.mkstemp(prefix="weftcl-journal-")
        # A process that pytest-forked makes for one test shares this file's position, as it is not buffered.
        self.file = open(descriptor, "r+b", buffering=0)
        self.file.write(HEADER)
        self.outer = os.environ.get(JOURNALS, "").splitlines()
        os.environ[JOURNALS] = "\n".join([*self.outer, self.path])

    def close(self) -> None:
        os.environ[JOURNALS] = "\n".join(self.outer)
        self.file.close()
        with contextlib.suppress(OSError):
            os.unlink(self.path)

    def new_reports(self) -> list[Record]:
        return parse_reports(self.file.readall())

    def all_reports(self) -> list[Record]:
        self.file.seek(0)
        return self.new_reports()

    def mark_as_shown(self, ids: Iterable[str]) -> None:
        """Tells `weftcl run` that it need not print these reports again."""
        records = "".join("\t".join(Record("shown", id, stream_id(1))) + "\0" for id in ids).encode()
        for path in self.outer:
            with contextlib.suppress(OSError), open(os.open(path, os.O_RDWR | os.O_APPEND), "r+b", buffering=0) as file:
                if file.read(len(HEADER)) == HEADER:
                    file.write(records)


def fail(result: Any, reports: list[Record]) -> None:
    """Makes a test's result a failure that has the reports in its text, and no longer in its captured output."""
    text = "".join(report.text for report in reports).rstrip()
    if hasattr(result.longrepr, "addsection"):
        result.longrepr.addsection("WeftCL", text)
    else:
        result.longrepr = f"{result.longrepr}\n{text}" if result.failed else text
    result.outcome = "failed"
    vars(result).pop("wasxfail", None)
    for report in reports:
        result.sections = [(name, content.replace(report.text, "")) for name, content in result.sections]
    result.sections = [section for section in result.sections if section[1]]
    # This travels with the result from a worker to the process that prints it.
    result.weftcl_faults = [report.id for report in reports]


class Checker:
    def __init__(self) -> None:
        self.journal = Journal()
        self.blamed: set[str] = set()
        self.strays: list[Record] = []

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self) -> Generator[None, Any, None]:
        self.journal.new_reports()  # These came before the test.
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self) -> Generator[None, Any, None]:
        outcome = yield
        reports = self.journal.new_reports()
        if reports:
            fail(outcome.get_result(), reports)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.blamed.update(getattr(report, "weftcl_faults", []))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self.strays = [report for report in self.journal.all_reports() if report.id not in self.blamed]
        if self.strays and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any, config: pytest.Config) -> None:
        unseen = [report for report in self.strays if report.stream != stream_id(2)]
        if unseen:
            terminalreporter.section("WeftCL's reports outside any finished test", red=True)
            terminalreporter.write("".join(report.text for report in unseen))
            self.journal.mark_as_shown(report.id for report in unseen)
        if config.getoption("tbstyle") not in ("no", "line"):
            self.journal.mark_as_shown(self.blamed)


# The driver reads its settings once, and a conftest.py may already start it.
@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    pytest_configure(early_config)


def pytest_configure(config: pytest.Config) -> None:
    if not config.pluginmanager.has_plugin("weftcl_checker"):
        checker = Checker()
        config.pluginmanager.register(checker, "weftcl_checker")
        config.add_cleanup(checker.journal.close)

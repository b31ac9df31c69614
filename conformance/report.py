"""Turns results into Markdown, for the terminal and for docs/results/conformance.md."""

from collections import Counter
from pathlib import Path

from conformance.model import Outcome, SetUpError
from conformance.records import Fault, Record

COLUMNS = {
    "Passed": [Outcome.PASS],
    "Skipped": [Outcome.SKIP],
    "Not run": [Outcome.NOT_RUN],
    "Test's fault": [Outcome.TEST_FAULT],
    "Failed": [outcome for outcome in Outcome if outcome.is_failure],
}


def row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def results_table(record: Record, shows_suites: bool = True) -> str:
    def counts_row(name: str, mode: str, counts: Counter[Outcome]) -> str:
        return row(name, mode and f"`{mode}`", *(sum(counts[kind] for kind in kinds) for kinds in COLUMNS.values()))

    lines = [row("Suite", "Options", *COLUMNS), row("---", "---", *["---:"] * len(COLUMNS))]
    total: Counter[Outcome] = Counter()
    for name, suite in record.suites.items():
        counts = Counter(suite.outcomes.values())
        total += counts
        if shows_suites:
            lines.append(counts_row(name, suite.mode, counts))
    return "\n".join([*lines, counts_row("**All**", "", total)])


def faults_table(faults: list[Fault]) -> str:
    rows = [row(", ".join(f"`{case}`" for case in fault.cases), " ".join(fault.reason.split())) for fault in faults]
    return "\n".join([row("Test", "Why the test is at fault"), row("---", "---"), *rows])


def rewrite_section(page: Path, collection: str, record: Record, faults: list[Fault], shows_suites: bool) -> None:
    begin, end = f"<!-- begin {collection} -->", f"<!-- end {collection} -->"
    before, _, rest = page.read_text().partition(begin)
    _, found, after = rest.partition(end)
    if not found:
        raise SetUpError(f"{page} lacks the lines {begin} and {end}")
    parts = [f"Version `{record.version}`.", results_table(record, shows_suites),
             *([faults_table(faults)] if faults else [])]
    page.write_text("\n\n".join([before + begin, *parts, end + after]))

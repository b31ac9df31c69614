"""Reads and writes a collection's recorded results, and the failures that are known to be the tests' own fault."""

import json
import re
import tomllib
from dataclasses import asdict, dataclass, field
from pathlib import Path

from conformance.model import Case, Collection, Outcome


@dataclass(frozen=True)
class Fault:
    cases: list[str]
    output: str  # A regular expression, so that another failure of the same case is not excused.
    reason: str

    def explains(self, case: Case, log: str) -> bool:
        return case.id in self.cases and bool(re.search(self.output, log))


def load_faults(folder: Path, collection: str) -> list[Fault]:
    path = folder / f"{collection}-faults.toml"
    return [Fault(**fault) for fault in tomllib.loads(path.read_text())["fault"]] if path.exists() else []


@dataclass
class SuiteRecord:
    mode: str
    outcomes: dict[str, Outcome] = field(default_factory=dict)


@dataclass
class Record:
    version: str = "unknown"
    suites: dict[str, SuiteRecord] = field(default_factory=dict)

    def outcome(self, case: Case) -> Outcome:
        suite = self.suites.get(case.suite)
        return suite.outcomes.get(case.name, Outcome.NOT_RUN) if suite else Outcome.NOT_RUN

    def updated(self, collection: Collection, outcomes: dict[Case, Outcome]) -> "Record":
        """Other cases keep their outcomes, unless these came from another version or mode."""
        record = Record(collection.version)
        touched = {case.suite for case in outcomes}
        for case in collection.cases:
            old = self.suites.get(case.suite) if self.version == collection.version else None
            if old and case.suite not in touched:
                record.suites[case.suite] = old
                continue
            kept = self.outcome(case) if old and old.mode == case.mode else Outcome.NOT_RUN
            record.suites.setdefault(case.suite, SuiteRecord(case.mode)).outcomes[case.name] = outcomes.get(case, kept)
        return record


def load_record(folder: Path, collection: str) -> Record:
    path = folder / f"{collection}.json"
    if not path.exists():
        return Record()
    stored = json.loads(path.read_text())
    return Record(stored["version"], {
        name: SuiteRecord(suite["mode"], {case: Outcome(outcome) for case, outcome in suite["outcomes"].items()})
        for name, suite in stored["suites"].items()
    })


def save_record(folder: Path, collection: str, record: Record) -> None:
    (folder / f"{collection}.json").write_text(json.dumps(asdict(record), indent=1) + "\n")

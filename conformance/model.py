"""The runner's types, which are the same for every outside test collection: a case, its outcome and a collection."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class SetUpError(Exception):
    """The run cannot start, for the reason given."""


class Outcome(StrEnum):
    PASS = "pass"
    SKIP = "skip"
    NOT_RUN = "not run"
    TEST_FAULT = "test's fault"
    FAIL = "fail"
    CRASH = "crash"
    TIMEOUT = "timeout"

    @property
    def is_failure(self) -> bool:
        return self in (Outcome.FAIL, Outcome.CRASH, Outcome.TIMEOUT)


@dataclass(frozen=True)
class Case:
    """One sub-test, which runs in a process of its own."""

    suite: str
    name: str
    mode: str  # The options that limit what it covers.
    command: tuple[str, ...]
    folder: Path
    judge: Callable[[str], Outcome]  # Reads the output of a process that exited by itself.
    omitted: bool = False  # Listed as not run.

    @property
    def id(self) -> str:
        return f"{self.suite}/{self.name}"


@dataclass(frozen=True)
class Collection:
    name: str
    version: str
    cases: list[Case]

"""The benchmark's results: a row holds one figure for each driver. The first is the subject, the rest its peers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

Figure = float | str  # A number, or why there is none.
NOT_APPLICABLE = "none"
Result = TypeVar("Result")


class Failure(Exception):
    """A driver gave no usable result. The message is the word that stands in its cell."""


@dataclass(frozen=True)
class Row:
    table: str
    name: str
    figures: dict[str, Figure]  # By driver; the subject comes first.
    more_is_better: bool = False

    @property
    def has_failed(self) -> bool:
        subject = next(iter(self.figures.values()))
        return isinstance(subject, str) and subject != NOT_APPLICABLE

    @property
    def ratio(self) -> float | None:
        """How many times better the subject is than its best peer."""
        subject, *others = self.figures.values()
        peers = [figure for figure in others if not isinstance(figure, str)]
        if isinstance(subject, str) or not peers:
            return None
        return subject / max(peers) if self.more_is_better else min(peers) / subject


def make_row(table: str, name: str, results: Mapping[str, Result | Failure], pick: Callable[[Result], Figure],
             more_is_better: bool = False) -> Row:
    figures = {driver: str(result) if isinstance(result, Failure) else pick(result)
               for driver, result in results.items()}
    return Row(table, name, figures, more_is_better)

"""Times each captured launch below a folder on every driver, with `weftcl replay`, and checks its outputs."""

import json
import sys
from pathlib import Path

from bench.drivers import Comparison, Driver
from bench.model import Failure, Row, make_row

TABLE = "public"
# Drivers may fuse operations and round built-in functions differently, and a sum that cancels magnifies that.
RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE = 1e-3, 1e-4
DEFAULT_SECONDS = 0.3
FAILURES = {"differ": "differs", "unchecked": "unchecked", "error": "failed"}


def find(folder: Path) -> dict[str, Path]:
    """Each is named by its path within the folder."""
    return {str(path.relative_to(folder).with_suffix("")): path.absolute()
            for path in sorted(folder.rglob("*.weftcap"))}


def replay_ms(driver: Driver, command: Path, path: Path, seconds: float) -> float:
    done = driver.run_unchecked(command, "replay", "--json", f"--time={seconds}",
                                f"--tolerance={RELATIVE_TOLERANCE},{ABSOLUTE_TOLERANCE}", path)
    if done.status < 0 or not done.output:
        raise driver.failure(done)
    outcome = json.loads(done.output)
    if outcome["result"] != "match":
        if reason := outcome.get("error"):
            print(f"{driver.name}: {path.name}: {reason[-400:]}", file=sys.stderr)
        raise Failure(FAILURES[outcome["result"]])
    # A launch that changes program-scope variables cannot be repeated.
    if not outcome["repeats"]:
        raise Failure("untimed")
    return float(outcome["median_ms"])


def measure(name: str, path: Path, seconds: float, comparison: Comparison) -> list[Row]:
    """The first process finds the driver's cache empty, and the others find what it left there."""
    command = comparison.tools.parent / "bin/weftcl"

    def best_ms(driver: Driver) -> float:
        return min(replay_ms(driver, command, path, seconds) for _ in range(1 + comparison.rounds))

    return [make_row(TABLE, name, comparison.on_each(best_ms), float)]

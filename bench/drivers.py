"""Runs programs on one driver at a time, each driver with caches of its own."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.model import Failure, Result


@dataclass(frozen=True)
class Finished:
    output: str
    errors: str
    seconds: float
    status: int  # Negative for a signal.


@dataclass(frozen=True)
class Driver:
    name: str
    vendors: Path
    folder: Path  # Starts empty for each benchmark, and takes the caches and outputs.
    time_limit: float

    def environment(self) -> dict[str, str]:
        settings = {name: value for name, value in os.environ.items() if not name.startswith("OCL_ICD_")}
        settings.pop("WEFTCL_CACHE_DIR", None)
        return settings | {"OCL_ICD_VENDORS": str(self.vendors), "XDG_CACHE_HOME": str(self.folder),
                           "XDG_DATA_HOME": str(self.folder)}

    def run_unchecked(self, *command: str | Path, **settings: str) -> Finished:
        self.folder.mkdir(exist_ok=True)
        start = time.monotonic()
        try:
            done = subprocess.run(command, env=self.environment() | settings, cwd=self.folder, stdin=subprocess.DEVNULL,
                                  capture_output=True, text=True, errors="replace", timeout=self.time_limit)
        except subprocess.TimeoutExpired:
            raise Failure(f"over {self.time_limit:g} s") from None
        return Finished(done.stdout, done.stderr, time.monotonic() - start, done.returncode)

    def failure(self, done: Finished) -> Failure:
        """Also prints the end of what the program wrote."""
        print(f"{self.name}: exit {done.status}: {(done.errors or done.output).strip()[-400:]}", file=sys.stderr)
        return Failure("crashed" if done.status < 0 else "failed")

    def run(self, *command: str | Path, **settings: str) -> Finished:
        done = self.run_unchecked(*command, **settings)
        if done.status:
            raise self.failure(done)
        return done

    def run_client(self, *command: str | Path, **settings: str) -> Finished:
        """A driver in a prefix of its own needs that prefix's libraries where a client would load older ones first."""
        libraries = [self.vendors / "../../../lib" / name for name in ("libstdc++.so.6", "libtbb.so.12")]
        return self.run(*command, LD_PRELOAD=":".join(str(path) for path in libraries if path.exists()), **settings)


@dataclass(frozen=True)
class Comparison:
    drivers: list[Driver]
    tools: Path  # The folder of the benchmark's native programs.
    rounds: int

    def on_each(self, measure: Callable[[Driver], Result]) -> dict[str, Result | Failure]:
        def attempt(driver: Driver) -> Result | Failure:
            try:
                return measure(driver)
            except Failure as failure:
                return failure

        return {driver.name: attempt(driver) for driver in self.drivers}

    def cross_check(self, results: dict[str, Result | Failure],
                    agree: Callable[[Path, Path], bool]) -> dict[str, Result | Failure]:
        """Keeps a driver's result only if the output in another driver's folder agrees with its own."""
        ran = [driver for driver in self.drivers if not isinstance(results[driver.name], Failure)]
        alone = [one for one in ran if not any(agree(one.folder, other.folder) for other in ran if other != one)]
        return results | {driver.name: Failure("differs" if len(ran) > 1 else "unchecked") for driver in alone}

"""Times each kernel in bench/kernels/ on every driver, and checks that the drivers' outputs agree."""

import json
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from bench.drivers import Comparison, Driver
from bench.model import Failure, Row, make_row

FILES = sorted(Path(__file__).resolve().parent.glob("kernels/*/*.cl"))
ELEMENTS = {"float": "f4", "double": "f8", "int": "i4", "uint": "u4", "uchar": "u1"}
REAL_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Times:
    run: float
    cold: float
    warm: float


def outputs_agree(source: str, first: Path, second: Path) -> bool:
    stated = re.search(r"//! tolerance (\S+) (\S+)", source)
    kinds = re.findall(r"//! arg out\w* (\w+)", source)
    for index, kind in enumerate(kinds):
        a, b = (np.fromfile(folder / f"output.{index}", ELEMENTS[kind]).astype("f8") for folder in (first, second))
        is_real = kind in ("float", "double")
        error, share = map(float, stated.groups()) if stated else (REAL_TOLERANCE * is_real, 0)
        limit = error * (np.abs(b) + np.abs(b).mean()) if is_real else error
        # Outputs start as zeros, so two drivers that ran nothing would agree.
        if not b.any() or np.mean(~(np.abs(a - b) <= limit)) > share:
            return False
    return bool(kinds)


def time_file(comparison: Comparison, path: Path, warm_rounds: int) -> dict[str, Times | Failure]:
    def measure(driver: Driver) -> Times:
        def run(*prefix: str) -> dict[str, float]:
            return dict(json.loads(driver.run(comparison.tools / "time_kernel", path, *prefix).output))

        cold, warm = run("output"), [run() for _ in range(warm_rounds)]
        return Times(run=min(times["run_ms"] for times in [cold, *warm]), cold=cold["ready_ms"],
                     warm=min(times["ready_ms"] for times in warm or [cold]))

    return comparison.cross_check(comparison.on_each(measure), partial(outputs_agree, path.read_text()))


def measure(path: Path, comparison: Comparison) -> list[Row]:
    results = time_file(comparison, path, comparison.rounds)
    return [make_row(path.parent.name, path.stem, results, lambda times: times.run),
            make_row("cold", path.stem, results, lambda times: times.cold),
            make_row("warm", path.stem, results, lambda times: times.warm)]

"""Runs one application's workload in the current folder, and holds what the workloads share.

Usage: python3 -m conformance.applications.workload NAME device|cpu

The module NAME has a function run(on_device, results), which makes the inputs and adds to the results.
"""

import importlib
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from conformance.timing import steady_seconds

# With this before it, a command ends when its parent does, as at a time limit.
WITH_PARENT = "setpriv", "--pdeathsig", "KILL"


@dataclass
class Results:
    # Plain bytes of doubles, since the reader may have another version of NumPy.
    values: dict[str, bytes] = field(default_factory=dict)
    tolerances: dict[str, float] = field(default_factory=dict)
    milliseconds: dict[str, float] = field(default_factory=dict)

    def add(self, name: str, values: ArrayLike, tolerance: float) -> None:
        """No value may differ from that of the CPU code by more than the tolerance times the largest of those."""
        self.values[name], self.tolerances[name] = np.asarray(values, float).tobytes(), tolerance

    def time(self, name: str, work: Callable[[], object]) -> None:
        self.milliseconds[name] = 1e3 * steady_seconds(work)

    def save(self, folder: Path) -> None:
        (folder / "results").write_bytes(pickle.dumps(vars(self), protocol=4))

    @staticmethod
    def load(folder: Path) -> "Results":
        return Results(**pickle.loads((folder / "results").read_bytes()))


def call(*command: str | Path, typed: str = "") -> str:
    """Gives all that the command printed, and ends this process if it fails."""
    done = subprocess.run([*WITH_PARENT, *command], input=typed, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{done.stdout}\n{command[0]} ended with status {done.returncode}")
    # The runner reads the driver's remarks.
    sys.stderr.writelines(line for line in done.stdout.splitlines(keepends=True) if line.startswith("weftcl: "))
    return done.stdout


def first_device() -> Any:
    import pyopencl

    return pyopencl.get_platforms()[0].get_devices()[0]


def picture(height: int, width: int) -> NDArray[Any]:
    """Smooth colours with sharp edges and some noise, as red, green and blue between 0 and 1."""
    y, x = np.mgrid[:height, :width]
    waves = np.stack([np.sin(x / period + y / 47) for period in (23, 41, 67)], axis=-1)
    squares = (x // 50 + y // 70) % 2
    noise = np.random.RandomState(1).uniform(-0.03, 0.03, waves.shape)
    return np.asarray(0.3 + 0.2 * waves + 0.25 * squares[..., None] + noise)


def main(name: str, path: str) -> None:
    results = Results()
    Path(os.environ["LAUNCH_LOG"]).write_text("")
    importlib.import_module(f"conformance.applications.{name}").run(path == "device", results)
    results.save(Path())


if __name__ == "__main__":
    main(*sys.argv[1:])

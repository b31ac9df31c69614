"""Measures real programs from Debian's packages, such as clpeak, FFmpeg and hashcat, with short settings."""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from bench.drivers import Comparison, Driver
from bench.model import Failure, Figure, Row, make_row

ROOT = Path(__file__).resolve().parent.parent


def find_all(pattern: str, text: str) -> list[str]:
    found = re.findall(pattern, text, re.MULTILINE)
    if not found:
        print(text[-400:], file=sys.stderr)
        raise Failure("failed")
    return found


def clpeak(comparison: Comparison) -> list[Row]:
    peak = float(subprocess.check_output([comparison.tools / "fma_peak"]))
    types = ["float", "float2", "float4", "float8", "float16"]

    def measure(driver: Driver) -> dict[str, float]:
        output = "".join(driver.run_client("clpeak", "--compute-sp").output for _ in range(comparison.rounds + 1))
        return {name: 100 * max(map(float, find_all(rf"^ +{name} *: ([\d.]+)$", output))) / peak for name in types}

    results = comparison.on_each(measure)
    return [make_row("programs", f"clpeak `{name}`, % of the FMA peak", results, lambda shares: shares[name], True)
            for name in types]


def script(name: str, label: str, more_is_better: bool, comparison: Comparison) -> list[Row]:
    """Runs a script of clients/, which checks its own results and prints its figures by name."""
    def measure(driver: Driver) -> dict[str, Figure]:
        # Idle threads of the library that checks the results must not compete with the driver's.
        done = driver.run_client(sys.executable, "-m", f"bench.clients.{name}", PYTHONPATH=str(ROOT),
                                 OPENCL_LAYERS=str(comparison.tools / "libcount_launches.so"), OPENBLAS_NUM_THREADS="1")
        return dict(json.loads(done.output))

    results = comparison.on_each(measure)
    cases = next((list(figures) for figures in results.values() if not isinstance(figures, Failure)), ["all"])
    return [make_row("programs", label.format(case), results, lambda figures: figures[case], more_is_better)
            for case in cases]


def hashcat(mode: int, name: str, comparison: Comparison) -> list[Row]:
    def run(driver: Driver) -> tuple[float, float]:
        # --force, since hashcat turns some drivers away by name.
        done = driver.run_client("hashcat", "--benchmark", f"--hash-type={mode}", "--opencl-device-types=1", "--force",
                                 "--backend-ignore-cuda", "--backend-ignore-hip", "--machine-readable")
        if "self-test failed" in done.output + done.errors:
            raise Failure("wrong")
        return float(find_all(rf"^1:{mode}:.*:(\d+)$", done.output)[0]) / 1e6, done.seconds

    def measure(driver: Driver) -> tuple[float, float]:
        (cold_rate, cold_seconds), (warm_rate, warm_seconds) = run(driver), run(driver)
        return max(cold_rate, warm_rate), cold_seconds - warm_seconds

    results = comparison.on_each(measure)
    return [make_row("programs", f"hashcat {name}, MH/s", results, lambda figures: figures[0], True),
            make_row("programs", f"hashcat {name}, compiling, s", results, lambda figures: figures[1])]


def ffmpeg(video_filter: str, size: str, frames: int, comparison: Comparison) -> list[Row]:
    def measure(driver: Driver) -> float:
        graph = f"format=yuv420p,bench=start,hwupload,{video_filter},hwdownload,format=yuv420p,bench=stop"
        done = driver.run_client("ffmpeg", "-init_hw_device", "opencl=device:0.0", "-filter_hw_device", "device",
                                 "-f", "lavfi", "-i", f"testsrc2=size={size}", "-vf", graph, "-frames:v", str(frames),
                                 "-f", "rawvideo", "frames")
        return 1e3 * median(map(float, find_all(r"\] t:([\d.]+) ", done.errors)[1:]))

    def agree(first: Path, second: Path) -> bool:
        a, b = (np.fromfile(folder / "frames", "u1").astype("i2") for folder in (first, second))
        return a.shape == b.shape and bool(b.any()) and bool(np.abs(a - b).max() <= 1)

    results = comparison.cross_check(comparison.on_each(measure), agree)
    return [make_row("programs", f"FFmpeg `{video_filter}`, {size}, ms a frame", results, float)]


def clblast_test(routine: str, comparison: Comparison) -> list[Row]:
    def measure(driver: Driver) -> float:
        done = driver.run_client(f"clblast_test_{routine}")
        report = re.sub(r"\x1b\[[\d;]*m", "", done.output)
        # The suite does not count a kernel that will not compile as a failure.
        if "0" in find_all(r"(\d+) test\(s\) passed", report) or re.search(r"^   \S*\\\S*$", report, re.MULTILINE):
            raise Failure("failed")
        return done.seconds

    return [make_row("programs", f"`clblast_test_{routine}` from a cold cache, s", comparison.on_each(measure), float)]


PROGRAMS: dict[str, Callable[[Comparison], list[Row]]] = {
    "clpeak": clpeak,
    "sgemm": partial(script, "sgemm", "CLBlast SGEMM, n = {}, GFLOP/s", True),
    "opencv": partial(script, "opencv", "OpenCV `{}`, ms", False),
    "ffmpeg_unsharp": partial(ffmpeg, "unsharp_opencl", "1280x720", 8),
    "ffmpeg_nlmeans": partial(ffmpeg, "nlmeans_opencl", "320x240", 4),
    "clblast_test": partial(clblast_test, "xhemv"),
    "hashcat_md5": partial(hashcat, 0, "MD5"),
    "hashcat_sha256": partial(hashcat, 1400, "SHA-256"),
}

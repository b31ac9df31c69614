"""Lists the real programs that the runner tries, with their own tests or with those in tests/system/clients/."""

import re
from collections.abc import Callable
from pathlib import Path

from conformance.model import Case, Collection, Outcome

CLIENTS = Path(__file__).resolve().parent.parent / "tests/system/clients"
# Debian's Python packages are installed for its own interpreter, which may not be the first on the PATH.
PYTHON = "/usr/bin/python3", "-B"


def passes_if(pattern: str) -> Callable[[str], Outcome]:
    return lambda output: Outcome.PASS if re.search(pattern, output, re.MULTILINE) else Outcome.FAIL


def passes_by_status(_: str) -> Outcome:
    return Outcome.PASS


def judge_clblast(output: str) -> Outcome:
    """The suite counts a kernel that will not compile as a skip, and marks it with a backslash."""
    report = re.sub(r"\x1b\[[\d;]*m", "", output)
    counts = [int(count) for count in re.findall(r"(\d+) test\(s\) passed", report)]
    is_complete = counts and all(counts) and not re.search(r"^   \S*[\\o]\S*$", report, re.MULTILINE)
    return Outcome.PASS if is_complete else Outcome.FAIL


def judge_clpeak(output: str) -> Outcome:
    """clpeak checks no values. It must measure everything, without an error."""
    figures = re.findall(r"^ +\S.*: +([\d.]+)( us)?$", output.partition("Clock frequency")[2], re.MULTILINE)
    has_remark = re.search(r"skipped|error|\(-\d+\)", output, re.IGNORECASE)
    return Outcome.PASS if figures and not has_remark else Outcome.FAIL


def load(build: Path, pyopencl_source: Path | None, scratch: Path) -> Collection:
    built = build / "tests/system/clients"
    cases: list[Case] = []

    def add(suite: str, name: str, *command: str | Path, judge: Callable[[str], Outcome] = passes_by_status) -> None:
        cases.append(Case(suite, name, "", tuple(map(str, command)), scratch, judge))

    def add_each_test(suite: str, script: str) -> None:
        for name in re.findall(r"def test_(\w+)", (CLIENTS / script).read_text()):
            add(suite, name, *PYTHON, CLIENTS / script, "-k", f"*.test_{name}")

    add("clinfo", "queries", CLIENTS / "clinfo.sh")
    add("LWJGL", "program", "java", "-Djava.library.path=/usr/lib/jni", "-cp", "/usr/share/java/lwjgl.jar",
        CLIENTS / "LwjglTest.java")
    add("C++-bindings", "program", built / "test_clients_bindings")
    add("Boost.Compute", "algorithms", built / "test_clients_boost_compute")
    add("OpenCV", "operations", "env", f"OPENCV_OPENCL_RUNTIME={built / 'libcounting_loader.so'}",
        "OPENCV_OPENCL_DEVICE=:CPU:0", *PYTHON, CLIENTS / "opencv/opencv_test.py")
    add("PyOpenCL", "against_numpy", *PYTHON, CLIENTS / "pyopencl_test.py")
    for script in sorted(pyopencl_source.resolve().glob("test/test_*.py")) if pyopencl_source else []:
        add("PyOpenCL-suite", script.stem, "env", "-C", script.parent, *PYTHON, "-m", "pytest", "-rs",
            "-pno:cacheprovider", script.name, judge=passes_if(r"^=+ \d+ passed"))
    add_each_test("clFFT", "clfft_test.py")
    add_each_test("FFmpeg", "ffmpeg_test.py")
    add_each_test("hashcat", "hashcat_test.py")
    for test in "kernel-latency", "all-tests":
        add("clpeak", test, "clpeak", f"--{test}", judge=judge_clpeak)
    for program in sorted(Path("/usr/bin").glob("clblast_test_x*")):
        add("CLBlast", program.name.removeprefix("clblast_test_"), program, judge=judge_clblast)
    return Collection("programs", "Debian 12", cases)

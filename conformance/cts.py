"""Finds the sub-tests in a build of the Khronos OpenCL-CTS, and reads their verdicts."""

import re
import subprocess
from functools import partial
from pathlib import Path

from conformance.cts_suites import SUITES, Suite
from conformance.model import Case, Collection, Outcome, SetUpError

# The harness frames each test's own output with these two lines.
PASSED_TEST = re.compile(r"^(\w+)\.\.\.\n(?P<body>.*)\1 passed$", re.MULTILINE | re.DOTALL)
FAILURE_SUMMARY = re.compile(r"^FAILED ", re.MULTILINE)
DECLARED_SKIP = re.compile(r"^SKIPPED \d+ of|^\w+ test (not supported|currently not implemented)$|^\w+ skipped \(",
                           re.MULTILINE)
# Many tests give up with a remark like these and then return success.
GIVING_UP = re.compile(r"\bskip(ping|ped)?\b|\bunsupported\b|(not|n't) (yet )?(support|run\b|executed|available|test)"
                       r"|\bonly supports\b", re.IGNORECASE)
# These remarks concern only a part of a test that ran. The first is the driver's reason for an expected error.
ASIDE = re.compile(r"^(cl\w+: CL_\w+: .*|Skipping test as local_size is small.*)\n", re.MULTILINE)


def judge_own_harness(output: str) -> Outcome:
    if not re.search(r"^PASSED ([1-9]\d*) of \1 tests\.$", output, re.MULTILINE):
        return Outcome.SKIP if GIVING_UP.search(output) and not FAILURE_SUMMARY.search(output) else Outcome.FAIL
    return Outcome.SKIP if "Skipped." in output else Outcome.PASS


def judge(suite: Suite, output: str) -> Outcome:
    if suite.has_own_harness:
        return judge_own_harness(output)
    if FAILURE_SUMMARY.search(output):
        return Outcome.FAIL
    if DECLARED_SKIP.search(output):
        return Outcome.SKIP
    passed = PASSED_TEST.search(output)
    if not passed:
        return Outcome.FAIL
    last_remark = ASIDE.sub("", passed["body"]).strip().rpartition("\n")[2]
    if GIVING_UP.search(last_remark) or not re.search(suite.proof, passed["body"]):
        return Outcome.SKIP
    return Outcome.PASS


def list_sub_tests(program: Path) -> tuple[str, ...]:
    listing = subprocess.run([program, "--list"], capture_output=True, text=True, timeout=60)
    names = tuple(re.findall(r"^\t(\w+)$", listing.stdout, re.MULTILINE))
    if not names:
        raise SetUpError(f"{program} --list shows no sub-test")
    return names


def is_omitted(suite: Suite, program: Path, name: str, full: bool) -> bool:
    if suite.has_own_harness:
        return not program.with_name(name.removesuffix("_double") + ".zip").exists()
    return not full and bool(re.fullmatch(suite.omitted_when_quick, name))


def cases_of(suite: Suite, program: Path, full: bool) -> list[Case]:
    options = suite.options.split() + ([] if full else suite.quick_options.split())
    start = [str(program), *(["dropped"] if suite.drops_first_argument else [])]
    return [
        Case(suite.name, name, " ".join(options), (*start, name, *options), program.parent,
             partial(judge, suite), omitted=is_omitted(suite, program, name, full))
        for name in suite.sub_tests or list_sub_tests(program)
    ]


def cache_entry(build: Path, name: str) -> str:
    cache = build / "CMakeCache.txt"
    entry = re.search(rf"^{name}:\w+=(.*)$", cache.read_text() if cache.exists() else "", re.MULTILINE)
    return entry[1] if entry else ""


def version_of(build: Path) -> str:
    source = cache_entry(build, "CMAKE_HOME_DIRECTORY")
    if not source:
        return "unknown"
    described = subprocess.run(["git", "-C", source, "describe", "--tags", "--always"], capture_output=True)
    return described.stdout.decode().strip() or "unknown"


def load(build: Path, full: bool) -> Collection:
    """A suite that was not built gets one case, so that it shows as not run.

    The full modes and a cross build each have a record of their own, such as cts-full or cts-aarch64.
    """
    programs = {suite: build.resolve() / "test_conformance" / suite.program
                for suite in SUITES if suite.quick_options or not full}
    if not any(program.exists() for program in programs.values()):
        raise SetUpError(f"{build} is not a build of the OpenCL-CTS")
    cases = []
    for suite, program in programs.items():
        if program.exists():
            cases += cases_of(suite, program, full)
        else:
            cases.append(Case(suite.name, "all", "not built", (), build, partial(judge, suite), omitted=True))
    name = "-".join(filter(None, ["cts", cache_entry(build, "CMAKE_SYSTEM_PROCESSOR"), "full" * full]))
    return Collection(name, version_of(build), cases)

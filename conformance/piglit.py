"""Finds the tests of the `cl` profile in Debian's piglit, and reads their verdicts."""

import ast
import gzip
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from conformance.model import Case, Collection, Outcome, SetUpError


def judge(output: str) -> Outcome:
    result = re.findall(r'^PIGLIT: \{"result": "(\w+)"', output, re.MULTILINE)
    parts = set(re.findall(r'^PIGLIT: \{"subtest": \{.*: "(\w+)"\}\}$', output, re.MULTILINE))
    if len(result) != 1 or not parts.union(result) <= {"pass", "skip"}:
        return Outcome.FAIL
    return Outcome.SKIP if result == ["skip"] or parts == {"skip"} else Outcome.PASS


def case_of(test: ElementTree.Element, root: Path) -> Case:
    options = {option.attrib["name"]: ast.literal_eval(option.attrib["value"]) for option in test}
    program, *arguments = options.get("command") or ["cl-program-tester", str(root / options["filename"])]
    *groups, name = test.attrib["name"].replace(" ", "-").split("@")
    return Case("-".join(groups), name, "", (str(root / "bin" / program), *arguments), root, judge)


def load() -> Collection:
    profile = next(Path("/usr/lib").glob("*/piglit/tests/cl.xml.gz"), None)
    if not profile:
        raise SetUpError("Debian's package piglit is not installed")
    version = subprocess.check_output(["dpkg-query", "--show", "--showformat=${Version}", "piglit"], text=True)
    tests = ElementTree.fromstring(gzip.decompress(profile.read_bytes()))
    cases = [case_of(test, profile.parent.parent) for test in tests]
    return Collection("piglit", version, sorted(cases, key=lambda case: (case.suite, case.name)))

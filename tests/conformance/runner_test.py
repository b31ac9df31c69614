"""Tests the conformance runner, on a mock of a Khronos suite and on samples of piglit's output."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Each sub-test is a file of shell commands beside the program.
MOCK_PROGRAM = """#!/bin/sh
if [ "$1" = --list ]; then
    for file in "${0%/*}"/*.case; do printf '\\t%s\\n' "$(basename "$file" .case)"; done
    exit
fi
echo "$1" >>ran
echo "$1..."
. "./$1.case"
echo "$1 passed"
"""

# It notes its arguments, and writes a program that passes in the environment that DPC++'s runtime needs.
MOCK_COMPILER = """#!/bin/sh
echo "$@" >>"${0%/*}/calls"
for program; do :; done
printf '#!/bin/sh\\n[ "$1 $SYCL_DEVICE_ALLOWLIST" = "WeftCL BackendName:opencl" ] && echo Passed 1 checks' >"$program"
chmod +x "$program"
"""

CASES = {
    "plain": ("echo checking", "pass"),
    "partly": ("echo 'half is not supported'; echo 'float is right'", "pass"),
    "declined": ("echo 'declined test not supported'; exit 0", "skip"),
    "whole_suite": ("echo 'SKIPPED 3 of 3 tests.'; exit 0", "skip"),
    "gave_up": ("echo 'Extension cl_khr_fp16 is not supported.'", "skip"),
    "gave_up_too": ("echo 'Device lacks images. Skipping test.'; echo", "skip"),
    "failing": ("echo 'wrong by 3'; exit 1", "fail"),
    "failing_inside": ("echo 'FAILED 1 of 2 sub-tests.'", "fail"),
    "refused": ("echo 'clCreatePipe: CL_INVALID_OPERATION: pipes are not supported'", "pass"),
    "remarked_on": ("echo 'k: gathers are not supported' >&2", "pass"),
    "retried": ("[ $WEFTCL_LOG = vectorise ] && echo 'weftcl: k: stayed scalar after this error' >&2", "fail"),
    "left_early": ("exit 0", "fail"),
    "crashing": ("kill -KILL $$", "crash"),
}


class RunnerTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.suite = self.folder / "test_conformance/basic"
        self.suite.mkdir(parents=True)
        (self.suite / "test_basic").write_text(MOCK_PROGRAM)
        (self.suite / "test_basic").chmod(0o755)
        self.page = self.folder / "page.md"
        self.page.write_text("before\n<!-- begin cts -->\nold\n<!-- end cts -->\nafter\n")

    def define(self, **cases):
        for name, commands in cases.items():
            (self.suite / f"{name}.case").write_text(commands)

    def run_runner(self, *options, status, **environment):
        """Returns the sub-tests that ran."""
        (self.suite / "ran").write_text("")
        result = subprocess.run(
            [sys.executable, "-B", "-m", "conformance", "cts", self.folder, *options, "--logs", self.folder / "logs",
             "--results", self.folder, "--page", self.page],
            cwd=ROOT, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.output = result.stdout
        self.assertEqual(result.returncode, status, self.output)
        return sorted((self.suite / "ran").read_text().split())

    def recorded(self, suite="basic"):
        return json.loads((self.folder / "cts.json").read_text())["suites"][suite]["outcomes"]

    def test_sycl_programs_are_built_once_and_told_the_platform(self):
        compiler = self.folder / "dpcpp/bin/icpx"
        compiler.parent.mkdir(parents=True)
        compiler.write_text(MOCK_COMPILER)
        compiler.chmod(0o755)

        def run(*options):
            command = [sys.executable, "-B", "-m", "conformance", "sycl", "--dpcpp", compiler.parent.parent,
                       "--logs", self.folder / "logs", "--results", self.folder, self.folder / "built", *options]
            return subprocess.run(command, cwd=ROOT, capture_output=True).returncode

        self.assertEqual([run("O2/usm"), run("*/usm"), run("*/usm", "--platform", "Other")], [0, 0, 2])
        calls = (compiler.parent / "calls").read_text()
        self.assertRegex(calls, r"\A.* -O2 \S*/usm.cpp .*\n.* -O0 -g \S*/usm.cpp .*\n\Z")

    def test_the_spir_suite_has_its_own_harness(self):
        self.suite = self.folder / "test_conformance/spir"
        self.suite.mkdir()
        (self.suite / "test_spir").write_text(MOCK_PROGRAM)
        (self.suite / "test_spir").chmod(0o755)
        self.define(whole="echo 'PASSED 3 of 3 tests.'", partly="echo 'PASSED 2 of 3 tests.'",
                    whole_double="echo 'a... Skipped.'; echo 'PASSED 1 of 1 tests.'", absent="exit 1")
        for name in "whole", "partly":
            (self.suite / f"{name}.zip").touch()
        (self.folder / "test_conformance/basic/test_basic").unlink()
        self.run_runner("--record", status=1)
        self.assertEqual(self.recorded("spir"),
                         {"whole": "pass", "whole_double": "skip", "partly": "fail", "absent": "not run"})

    def test_outcomes_and_table(self):
        self.define(**{name: commands for name, (commands, _) in CASES.items()})
        self.run_runner("--record", "-j2", status=1)
        self.assertEqual(self.recorded(), {name: outcome for name, (_, outcome) in CASES.items()})
        self.assertEqual(self.recorded("printf"), {"all": "not run"})
        self.assertRegex(self.page.read_text(), r"(?s)^before\n.*\| basic \|  \| 4 \| 4 \| 0 \| 0 \| 5 \|.*\nafter\n$")
        self.assertNotIn("old", self.page.read_text())

    def test_time_limit(self):
        self.define(hanging="exec sleep 100")
        self.run_runner("--record", "--time-limit=0.1", status=1)
        self.assertEqual(self.recorded(), {"hanging": "timeout"})

    def test_resuming_and_repeating_failures(self):
        self.define(first="", second="exit 1", third="")
        self.assertEqual(self.run_runner("basic/first", "basic/s*", status=1), ["first", "second"])
        self.assertEqual(self.run_runner("--resume", status=1), ["third"])
        self.define(second="")
        self.assertEqual(self.run_runner("--failed", status=0), ["second"])
        self.assertEqual(self.run_runner(status=0), ["first", "second", "third"])

    def test_a_sample_is_the_same_each_time(self):
        self.define(**{f"case{i}": "" for i in range(9)})
        sample = self.run_runner("--sample", "3", status=0)
        self.assertEqual(len(sample), 3)
        self.assertEqual(len(self.run_runner("--sample", "4", "--resume", status=0)), 1)
        self.assertEqual(self.run_runner("--sample", "3", status=0), sample)

    def test_a_cross_build_has_its_own_record(self):
        self.define(first="")
        (self.folder / "CMakeCache.txt").write_text("CMAKE_SYSTEM_PROCESSOR:STRING=aarch64\n")
        self.page.write_text("<!-- begin cts-aarch64 -->\n<!-- end cts-aarch64 -->\n")
        self.run_runner("--record", status=0)
        self.assertEqual([path.name for path in self.folder.glob("*.json")], ["cts-aarch64.json"])

    def test_recorded_pass_must_stay_one(self):
        self.define(first="", second="")
        self.run_runner("--record", status=0)
        self.define(second="echo skipping")
        self.run_runner(status=1)
        self.assertIn("basic/second: skip (recorded: pass)", self.output)
        self.run_runner("basic/second", "--record", status=1)
        self.assertEqual(self.recorded(), {"first": "pass", "second": "skip"})

    def test_fault_excuses_only_its_own_failure(self):
        (self.folder / "cts-faults.toml").write_text(
            '[[fault]]\ncases = ["basic/first"]\noutput = "wants 1.1"\nreason = "It is out of date."\n')
        self.define(first="echo wants 1.1; exit 1")
        self.run_runner("--record", status=0)
        self.assertEqual(self.recorded(), {"first": "test's fault"})
        self.assertIn("It is out of date.", self.page.read_text())
        self.define(first="echo wrong sum; exit 1")
        self.run_runner(status=1)

    def test_refusals(self):
        self.define(first="")
        self.assertEqual(self.run_runner(status=2, OCL_ICD_VENDORS=str(self.folder)), [])
        self.assertIn("WeftCL must be the only platform", self.output)
        self.assertEqual(self.run_runner("basic/frist", status=2), [])
        self.assertIn("no case matches", self.output)

    def test_piglit_verdicts(self):
        sys.path.insert(0, str(ROOT))
        from conformance.piglit import judge

        def output(result, *parts):
            return "".join(f'PIGLIT: {{"subtest": {{"a" : "{part}"}}}}\n' for part in parts) + \
                f'PIGLIT: {{"result": "{result}" }}\n'

        self.assertEqual(judge(output("pass", "pass", "skip")), "pass")
        self.assertEqual(judge(output("pass", "skip", "skip")), "skip")
        self.assertEqual(judge(output("skip")), "skip")
        self.assertEqual(judge(output("pass", "fail")), "fail")
        self.assertEqual(judge(output("warn")), "fail")
        self.assertEqual(judge(""), "fail")


if __name__ == "__main__":
    unittest.main(verbosity=2)

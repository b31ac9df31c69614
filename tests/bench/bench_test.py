"""Tests how the benchmark compares outputs and reports results. No test here depends on a time."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from bench import chart, report
from bench.drivers import Comparison, Driver
from bench.kernel_files import outputs_agree
from bench.model import Row

VENDORS = Path(os.environ["OCL_ICD_VENDORS"])
CAPTURE = Path(__file__).resolve().parent.parent / "tools/weftcl/stored/version_1.weftcap"


def run_bench(*arguments):
    command = [sys.executable, "-B", "-m", "bench", "--build", VENDORS.parent, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


class BenchTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def agree(self, source, first, second):
        for name, values in ("first", first), ("second", second):
            (self.folder / name).mkdir(exist_ok=True)
            np.array(values, "f4").tofile(self.folder / name / "output.0")
        return outputs_agree(f"//! arg out float 2\n{source}", self.folder / "first", self.folder / "second")

    def test_outputs_are_compared_within_the_tolerance(self):
        self.assertTrue(self.agree("", [1, 2], [1, 2.00001]))
        self.assertFalse(self.agree("", [1, 2], [1, 2.01]))
        self.assertTrue(self.agree("//! tolerance 0.01 0", [1, 2], [1, 2.01]))
        self.assertTrue(self.agree("//! tolerance 0 0.5", [1, 2], [1, 9]))
        self.assertFalse(self.agree("", [1, np.nan], [1, 2]))
        self.assertFalse(self.agree("", [0, 0], [0, 0]))

    def test_a_driver_that_nobody_agrees_with_has_no_result(self):
        comparison = Comparison([Driver(name, VENDORS, Path(name), 1) for name in "abc"], self.folder, 1)
        results = comparison.cross_check({"a": 1, "b": 2, "c": 3}, lambda *folders: Path("a") not in folders)
        self.assertEqual(list(map(str, results.values())), ["differs", "2", "3"])

    def test_the_ratio_is_to_the_best_peer_with_a_result(self):
        figures = {"subject": 2, "slow": 8, "fast": 4, "broken": "crashed"}
        self.assertEqual(Row("", "", figures).ratio, 2)
        self.assertEqual(Row("", "", figures, more_is_better=True).ratio, 0.25)
        self.assertIsNone(Row("", "", figures | {"subject": "differs"}).ratio)

    def test_recording_keeps_only_rows_from_the_same_machine(self):
        def record(machine, name):
            results = report.Results(machine, {"a": "A 1", "b": "B 1"}, [Row("patterns", name, {"a": 2, "b": 1})])
            return report.merge_into_record(self.folder / "results.json", results)

        record("old", "gone")
        record("new", "kept")
        results = record("new", "<added>")
        page = self.folder / "page.md"
        page.write_text("before\n<!-- begin patterns -->\nstale\n<!-- end patterns -->\nafter\n")
        report.rewrite_page(page, results)
        self.assertRegex(page.read_text(), r"^before\n.*\n\n.*\n.*\n\| kept \| 2.00 \| 1.00 \| \*\*0.50\*\* \|\n"
                                           r"\| <added> .*\n\n.*\nafter\n$")
        self.assertIn("<added>", list(ElementTree.fromstring(chart.draw("a", {"Patterns": results.rows})).itertext()))

    def test_the_command_compares_two_drivers(self):
        done = run_bench(f"a={VENDORS}", f"b={VENDORS}", "--only", "image_rotate|overheads|10 barriers")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("`a` is WeftCL", done.stdout)
        for row in "image_rotate", "Compiler's peak memory, cold cache, MiB", "10 barriers":
            self.assertRegex(done.stdout, rf"\| {row} \| [\d.,]+ \| [\d.,]+ \| [\d.*]+ \|")

    def test_captures_are_summarised_by_folder_and_replace_the_recorded_ones(self):
        def record(peer_times):
            rows = [Row("public", name, {"a": 1, "b": time}) for name, time in peer_times.items()]
            results = report.Results("machine", {"a": "A 1", "b": "B 1"}, rows)
            return report.merge_into_record(self.folder / "results.json", results, ["public"])

        record({"gone": 100})
        page = self.folder / "page.md"
        page.write_text("<!-- begin public -->\n<!-- end public -->\n")
        report.rewrite_page(page, record({"x/one": 8, "x/two": 2, "y/three": 0.5, "z/four": "differs"}))
        self.assertIn("| All | 3 of 4 | 2.00 | **0.50** | y/three |\n"
                      "| `x` | 2 of 2 | 4.00 | 2.00 | x/two |\n"
                      "| `y` | 1 of 1 | **0.50** | **0.50** | y/three |\n"
                      "| `z` | 0 of 1 |  |  |  |\n", page.read_text())

    def test_only_a_capture_whose_outputs_match_gets_a_time(self):
        (self.folder / "good").mkdir()
        shutil.copy(CAPTURE, self.folder / "good/stored.weftcap")
        (self.folder / "cut.weftcap").write_bytes(CAPTURE.read_bytes()[:100])
        # The address of a buffer is not the same in the replay.
        source = "kernel void address(global ulong *out) { *out = (ulong)out; }"
        host = ("import pyopencl as cl; context = cl.create_some_context(False); queue = cl.CommandQueue(context);"
                "out = cl.Buffer(context, cl.mem_flags.READ_WRITE, 8);"
                f"cl.Program(context, '{source}').build().address(queue, (1,), None, out); queue.finish()")
        subprocess.run([VENDORS.parent / "bin/weftcl", "run", "--capture", self.folder, "--", sys.executable, "-c",
                        host], env=os.environ | {"PYOPENCL_NO_CACHE": "1"}, check=True)
        done = run_bench(f"a={VENDORS}", f"b={VENDORS}", "--captures", self.folder, "--capture-time", "0.01")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertRegex(done.stdout, r"\| good/stored \| [\d.]+ \| [\d.]+ \| [\d.*]+ \|")
        for text in "| address-1 | differs | differs |", "| cut | failed | failed |", "| All | 1 of 3 |":
            self.assertIn(text, done.stdout)
        self.assertNotIn("Pattern", done.stdout)

    def test_a_folder_without_a_capture_is_refused(self):
        done = run_bench(f"a={VENDORS}", f"b={VENDORS}", "--captures", self.folder)
        self.assertEqual(done.returncode, 2)
        self.assertIn("there is no capture below", done.stderr)

    def test_a_folder_without_a_driver_is_refused(self):
        done = run_bench(f"a={VENDORS}", f"empty={self.folder}")
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot open empty", done.stderr)


if __name__ == "__main__":
    unittest.main()

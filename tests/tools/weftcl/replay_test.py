"""Tests `weftcl run --capture` and `weftcl replay`, on the launches of harness/application.py."""

import json
import signal
import struct
import sys
import unittest
from pathlib import Path

from fixture import BUILD, LAUNCH, RIGHT_RESULT, WEFTCL, CommandTest

HERE = Path(__file__).resolve().parent
APPLICATION = [sys.executable, "-B", HERE / "harness/application.py"]
STORED = HERE / "stored/version_1.weftcap"
HEADER_SIZE = 40


class CaptureTest(CommandTest):
    def capture(self, *functions, options=(), **settings):
        return self.weftcl("run", "--capture", "out", *options, "--", *APPLICATION, *functions, **settings)

    def files(self):
        return sorted(path.name.removesuffix(".weftcap") for path in (self.folder / "out").iterdir())

    def path(self, name):
        return self.folder / f"out/{name}.weftcap"

    def replay(self, name, *options, **settings):
        return self.weftcl("replay", *options, f"out/{name}.weftcap", **settings)

    def expect_matches(self, *paths):
        """With repeats, which match only if the inputs are restored."""
        lines = [json.loads(line) for line in self.weftcl("replay", "--json", "-n2", *paths).splitlines()]
        self.assertEqual([(line["file"], line["platform"], line["result"], line["repeats"]) for line in lines],
                         [(str(path), "WeftCL", "match", 2) for path in paths])
        for line in lines:
            self.assertTrue(0 < line["best_ms"] <= line["median_ms"])


class Capture(CaptureTest):
    def test_every_kind_of_argument_and_program(self):
        self.assertEqual(self.capture("arguments", "aliases", "images", "includes", "linked", "spirv", "waiting"), "")
        shown = {
            "arguments": ["global 8 x 2, local 4 x 1, offset 0 x 1", "with -DSHIFT=3", "int* none: null",
                          "tile: 16 bytes of local memory", "short3 vector: 0 1 2\n", "0x05 0x00"],
            "images": ["image of 4 x 3 x 2 pixels", "linear filter, normalised"],
            "includes": ["includes ./near.h", "/../up.h", "with space/deep/next.h", "local left to the driver"],
            "linked": ["embedded header seven.h", "1 of the programs above, with -create-library"],
            "pointers": ["b: pointer to byte 128 of 512 bytes, in memory 0", "c: pointer to byte 24 of 512 bytes"],
            "spir_v": ["kernel spir/v", "specialisation constant 7"],
            "sub_buffers": ["b: buffer of 128 bytes, at byte 128 of 512 bytes, in memory 0"],
            "waiting": [],
        }
        self.assertEqual(self.files(), [f"{name}-1" for name in shown])
        self.expect_matches(*map(self.path, self.files()))
        for name, parts in shown.items():
            text = self.replay(f"{name}-1", "--show")
            for part in *parts, ", changed":
                self.assertIn(part, text)
        self.assertIn(b"L" * 32, self.path("waiting-1").read_bytes())
        self.assertRegex(self.replay("includes-1", "--source"), r"(?s)kernel void includes.*/near.h\n#define A 1\n")
        self.assertIn("no source", self.replay("spir_v-1", "--source", status=1))
        self.assertEqual(list(self.folder.glob("weftcl-replay-*")), [])

    def test_first_launch_of_each_distinct_kernel_by_default(self):
        self.capture("repeated")
        self.assertEqual(self.files(), ["first-1", "first-1.2", "second-1", "third-1"])

    def test_launches_are_chosen_by_name_and_number(self):
        self.capture("repeated", options=["--kernel", "s*d,none", "-k", "thir?", "--launch", "2,4-"])
        self.assertEqual(self.files(), [f"{name}-{n}" for name in ("second", "third") for n in (2, 4, 5)])

    def test_threads_and_processes_share_a_folder(self):
        self.weftcl("run", "--capture", "out", "--launch=1-", "sh", "-c", '"$@" & "$@" && wait $!', "sh", *APPLICATION,
                    "threads")
        self.assertEqual(self.files(), sorted(f"threads-{n}{copy}" for n in range(1, 21) for copy in ("", ".2")))
        self.weftcl("replay", "--show", *map(self.path, self.files()))
        self.expect_matches(self.path("threads-20"), self.path("threads-7.2"))

    def test_stored_binary_gets_its_source_back(self):
        self.capture("stored_binary")
        self.capture("stored_binary")
        self.capture("stored_binary", WEFTCL_CACHE="off")
        self.assertIn("kernel void stored_binary(", self.replay("stored_binary-1.2", "--source"))
        self.assertIn("a binary, for WeftCL alone", self.replay("stored_binary-1.3", "--show"))
        self.expect_matches(*map(self.path, self.files()))
        self.assertIn("-capture, 1 of 1", self.weftcl("run", "--capture", "out", LAUNCH, "0"))

    def test_what_no_file_can_hold_is_refused(self):
        self.assertEqual(self.capture("refused", "variables", options=["--launch=1-"]).splitlines(), [
            "weftcl: launch 1 of kernel piped is not captured: an argument is a pipe",
            "weftcl: launch 1 of kernel nested is not captured: an argument points to pointers, which a replay could "
            "not follow",
            "weftcl: launch 1 of kernel system is not captured: an argument points to memory that OpenCL did not "
            "allocate, whose size is unknown",
            "weftcl: launch 2 of kernel variables is not captured: earlier launches have changed its program-scope "
            "variables"])
        self.assertEqual(self.files(), ["variables-1"])
        self.assertRegex(self.replay("variables-1", "-n3"), r"first launch\nOutputs +match\n")

    def test_stored_pointers_get_a_warning_that_stays_with_the_file(self):
        output = self.capture("stored_pointers")
        for name in "in_svm", "in_value", "in_itself":
            warning = f"{name}-1.weftcap: its memory or arguments seem to hold pointers"
            self.assertIn(warning, output)
            self.assertIn(warning, self.replay(f"{name}-1", "-n0"))

    def test_failure_to_write_does_not_harm_the_launch(self):
        self.write("file", "")
        self.assertIn("cannot write to file: Not a directory", self.weftcl("run", "--capture=file", "true", status=1))
        self.assertRegex(self.weftcl("run", LAUNCH, "0", WEFTCL_CAPTURE="file"),
                         "not captured: file/twice-1.weftcap: Not a directory\n.*: 0 2 4 6\n")
        for limit, message in (200_000, "is not captured"), (400_000, "lacks the launch's outputs"):
            output = self.call("prlimit", f"--fsize={limit}", WEFTCL, "run", "--capture=out", *APPLICATION, "large")
            self.assertRegex(output, rf"\Aweftcl: .*{message}.*File too large\n1 2 3 4 5 6 7 8\n\Z")
        self.assertEqual(self.files(), ["large-1"])
        self.assertIn("not compared", self.replay("large-1"))

    def test_nothing_is_captured_unasked(self):
        self.assertRegex(self.weftcl("run", LAUNCH, "0", WEFTCL_CAPTURE_LAUNCHES="1-"), rf"\A{RIGHT_RESULT}\Z")
        self.assertEqual(list(self.folder.rglob("*.weftcap")), [])


class Replay(CaptureTest):
    def test_released_formats(self):
        self.expect_matches(STORED)
        self.assertRegex(self.weftcl("replay", "--time=0.01", STORED),
                         r"on WeftCL, .*\nBuild .* ms.*\nLaunch +median .* ms, best .* ms, of \d+\nOutputs +match\n")

    def test_crash_leaves_a_capture_for_check_mode_and_gdb(self):
        self.capture("crash", status=-signal.SIGSEGV)
        crash = self.path("crash-1")
        output = self.weftcl("replay", "-n0", crash, STORED, status=1)
        self.assertRegex(output, r"(?s)crash-1.weftcap: the replay crashed: Segmentation fault\n.*Outputs +match")
        output = self.weftcl("run", "--check", WEFTCL, "replay", crash, status=66)
        self.assertRegex(output, r"(?s)out of bounds in kernel 'crash'.*<source>:2: data\[far\] = 1;.*not compared")
        output = self.weftcl("gdb", "--batch", "--ex=run", "--ex=print far", WEFTCL, "replay", crash)
        self.assertRegex(output, rf"(?s)SIGSEGV.*data\[far\] = 1;.*= {1 << 50}\n")

    def test_differences_and_tolerance(self):
        self.capture("reals")
        close, far = {"WEFTCL_BUILD_OPTIONS": "-DERROR=0.5f"}, {"WEFTCL_BUILD_OPTIONS": "-DERROR=2"}
        self.assertIn("differ\n  x: 1 of 16 elements\n    x[3].s1 is 7.5, and was captured as 7\n",
                      self.replay("reals-1", "-n0", status=1, **close))
        for tolerance, status in ("0.08", 0), ("0.07", 1), ("0,0.5", 0), ("0,0.4", 1):
            line = json.loads(self.replay("reals-1", "-n0", "--json", "--tolerance", tolerance, status=status, **close))
            self.assertEqual((line["result"], line["tolerated"]), ("differ", 0) if status else ("match", 1))
        output = self.replay("reals-1", "-n0", "--tolerance=9,9", status=1, **far)
        self.assertRegex(output, r"differ\n  n: 8 of 8 elements\n(    n\[\d\] is \d, and was captured as \d\n){4}\Z")

    def test_choice_of_platform(self):
        vendors = {"OCL_ICD_VENDORS": BUILD / "vendors"}
        self.assertIn("on WeftCL", self.weftcl("replay", "-n0", "--platform=weft", STORED, **vendors))
        self.assertIn("no platform has 'other' in its name; the loader finds WeftCL",
                      self.weftcl("replay", "-p", "other", STORED, status=1, **vendors))
        (self.folder / "none").mkdir()
        self.assertIn("finds no platform", self.weftcl("replay", STORED, status=1, OCL_ICD_VENDORS="none"))

    def test_damaged_files(self):
        good = STORED.read_bytes()
        for content, message in (
            (b"", "it is empty"),
            (b"kernel void k() {}", "it is not a capture"),
            (good[:20], "it is cut short"),
            (good[:-1], "it is cut short"),
            (good[:16] + struct.pack("<Q", 1 << 62) + good[24:], "it is cut short"),
            (good[:16] + bytes(24) + good[HEADER_SIZE:], "it is unfinished"),
            (good[:12] + struct.pack("<I", 2) + good[16:], "it needs a later release of WeftCL"),
            (good[:99] + bytes([good[99] ^ 1]) + good[100:], "it is damaged: its checksum is wrong"),
            (good + b"\0", "it is damaged: something follows its end"),
        ):
            self.write("bad", content)
            self.assertRegex(self.weftcl("replay", "bad", status=1), rf"\Aweftcl replay: bad: {message}.*\n\Z")
        self.assertIn("not a regular file", self.weftcl("replay", ".", status=1))

    def test_names_stay_text(self):
        name = 'a "b"\\\n\x1b[2J'
        self.write(name, STORED.read_bytes())
        self.assertEqual(json.loads(self.weftcl("replay", "-n0", "--json", name))["file"], name.replace("\x1b", "?"))
        self.assertIn('a "b"\\ ?[2J: launch 1', self.weftcl("replay", "--show", name))


unittest.main()

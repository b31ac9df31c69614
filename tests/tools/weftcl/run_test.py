"""Tests `weftcl run` and `weftcl gdb`, which start a program on WeftCL alone."""

import json
import signal
import subprocess
import unittest

from fixture import BUILD, LAUNCH, RIGHT_RESULT, WEFTCL, CommandTest


class Run(CommandTest):
    def test_program_sees_this_driver_alone(self):
        self.write("vendors/other.icd", f"{BUILD}/tests/tools/weftcl/libcrashing_driver.so\n")
        output = self.weftcl("run", "--", LAUNCH, "0", OCL_ICD_VENDORS="vendors", OPENCL_VENDOR_PATH="vendors")
        self.assertRegex(output, rf"\A{RIGHT_RESULT}\Z")

    def test_dpcpp_is_told_to_accept_the_device_unless_the_user_has_chosen(self):
        for given, passed in (None, "BackendName:opencl"), ("DeviceType:cpu", "DeviceType:cpu"), ("", ""):
            output = self.weftcl("run", "printenv", "SYCL_DEVICE_ALLOWLIST", SYCL_DEVICE_ALLOWLIST=given)
            self.assertEqual(output, passed + "\n")

    def test_a_program_that_asked_only_for_a_gpu_is_told_how_to_get_one(self):
        (self.folder / "find").symlink_to(BUILD / "tests/tools/weftcl/find_devices")
        advice = ("weftcl run: the program asked only for a GPU and found none, since WeftCL's device is a CPU\n"
                  "weftcl run: to make it a GPU, run:  WEFTCL_DEVICE_TYPE=gpu weftcl run -- ./find {}\n")
        for requests in "get-gpu", "count-gpu get-gpu", "context-gpu", "get-gpu get-accelerator":
            self.assertEqual(self.weftcl("run", "./find", *requests.split(), status=1), advice.format(requests))
        self.assertIn(advice.format("get-gpu"), self.weftcl("run", "--check", "./find", "get-gpu", status=1))
        # One process is enough, even if it hides its failure and another finds the device.
        self.assertIn("only for a GPU", self.weftcl("run", "sh", "-c", "./find get-gpu; ./find get-cpu"))

        for requests in "", "get-gpu get-cpu", "get-all get-gpu", "count-gpu count-cpu", "context-cpu context-gpu":
            self.assertEqual(self.weftcl("run", "./find", *requests.split()), "")
        self.assertEqual(self.weftcl("run", "./find", "get-accelerator", status=1), "")
        self.assertEqual(self.weftcl("run", "./find", "get-gpu", WEFTCL_DEVICE_TYPE="gpu"), "")
        self.assertEqual(self.weftcl("run", "./find", "get-cpu", WEFTCL_DEVICE_TYPE="gpu", status=1), "")

    def test_through_a_link_on_the_path(self):
        (self.folder / "cl").symlink_to(WEFTCL)
        self.assertRegex(self.call("cl", "run", LAUNCH, "0", PATH=self.folder), RIGHT_RESULT)

    def test_arguments_and_status_pass_through(self):
        for options in [], ["--check", "--quiet"]:
            words = ["--check", "--help", "a b", "", "--", "*"]
            self.assertEqual(self.weftcl("run", *options, "printf", "[%s]", *words), "[--check][--help][a b][][--][*]")
            self.weftcl("run", *options, "--", "sh", "-c", "exit 7", status=7)
            self.assertIn("cannot run absent: No such file", self.weftcl("run", *options, "absent", status=127))
            self.assertIn("Permission denied", self.weftcl("run", *options, self.write("text", "a"), status=126))

    def test_signals_reach_the_program(self):
        script = "trap 'kill -KILL $!; exit 5' TERM; sleep 100 & echo ready; wait"
        with subprocess.Popen([WEFTCL, "run", "--check", "sh", "-c", script], stdout=subprocess.PIPE) as command:
            command.stdout.readline()
            command.terminate()
            self.assertEqual(command.wait(), 5)
        output = self.weftcl("run", "--check", "sh", "-c", "kill -KILL $$", status=128 + signal.SIGKILL)
        self.assertEqual(output, "weftcl run: sh: Killed\nweftcl run: checked no kernels and found no faults\n")

    def test_program_does_not_outlive_a_killed_command(self):
        script = "echo ready; exec sleep 1000"
        with subprocess.Popen([WEFTCL, "run", "--check", "sh", "-c", script], stdout=subprocess.PIPE) as command:
            command.stdout.readline()
            command.kill()
            self.assertEqual(command.communicate(timeout=100)[0], b"")

    def test_check_has_levels(self):
        for option, level in ("--check=bounds", "bounds"), ("--check=full", "1"), ("--check", "1"), ("-cq", "1"):
            self.assertEqual(self.weftcl("run", "-q", option, "printenv", "WEFTCL_CHECK"), level + "\n")
        self.assertIn("there is no level 'races'", self.weftcl("run", "--check=races", "true", status=2))

    def test_profile_is_passed_on_or_refused(self):
        self.assertEqual(self.weftcl("run", "--profile", "amd", "printenv", "WEFTCL_PROFILE"), "amd\n")
        output = self.weftcl("run", "--profile", "intel", "true", status=2)
        self.assertIn("there is no profile 'intel'; choose nvidia, amd, mobile or minimum", output)

    def test_shuffle_shows_its_seed(self):
        shown = r"\Aweftcl run: the order is shuffled; --shuffle=(%s) repeats it\n\1\n\Z"
        self.assertRegex(self.weftcl("run", "--shuffle=0", "printenv", "WEFTCL_SHUFFLE"), shown % "0")
        drawn = {self.weftcl("run", "--shuffle", "printenv", "WEFTCL_SHUFFLE") for _ in range(2)}
        self.assertEqual(len(drawn), 2)
        self.assertRegex(drawn.pop(), shown % r"\d+")
        self.assertIn("'x' is not a seed", self.weftcl("run", "--shuffle=x", "true", status=2))

    def test_debug_builds_for_debugging(self):
        self.assertIn("-debug, 1 of 1", self.weftcl("run", "--debug", LAUNCH, "0"))

    def test_mistyped_setting_gets_one_message(self):
        output = self.weftcl("run", "--check", "--trace=t", LAUNCH, "0", WEFTCL_DEVICE_TYPE="GPU")
        self.assertEqual(output.count("WEFTCL_DEVICE_TYPE=GPU: expected one of cpu,gpu"), 1)

    def test_trace_holds_every_process_wherever_it_runs(self):
        self.write("trace.json", "an earlier run")
        self.weftcl("run", "--trace", "trace.json", "sh", "-c", 'cd /; "$0" 0; "$0" 0', LAUNCH)
        spans = json.loads((self.folder / "trace.json").read_text())
        self.assertEqual(len({span["pid"] for span in spans if span.get("cat") == "kernel"}), 2)

    def test_trace_that_cannot_be_written_stops_the_run(self):
        self.assertIn("cannot write", self.weftcl("run", "--trace", "absent/trace.json", "touch", "ran", status=1))
        self.assertFalse((self.folder / "ran").exists())


class Check(CommandTest):
    def test_sound_kernel_passes(self):
        self.assertNotIn("weftcl", self.weftcl("run", "--check", "--quiet", LAUNCH, "0"))
        self.assertRegex(self.weftcl("run", "--check", LAUNCH, "0"),
                         r"\AWeftCL .*\nweftcl run: checked 1 kernel and found no faults\n\Z")

    def test_fault_fails_the_run(self):
        output = self.weftcl("run", "--check", LAUNCH, "1", status=66)
        self.assertIn("access out of bounds in kernel 'twice'", output)
        self.assertRegex(output, r"weftcl run: kernels had faults in launch \(process \d+\)\n.*\n.* found 1 fault\n\Z")

    def test_faults_of_descendants_count_though_their_status_is_dropped(self):
        script = 'cd /; sh -c \'"$0" 1 & "$0" 2; wait\' "$0"; "$0" 0; true'
        output = self.weftcl("run", "--check", "sh", "-c", script, LAUNCH, status=66, HOME=None, TMPDIR="/absent")
        self.assertEqual(output.count("kernels had faults in launch"), 2)

    def test_own_failure_keeps_its_status(self):
        self.weftcl("run", "--check", "sh", "-c", '"$0" 1; exit 3', LAUNCH, status=3)

    def test_fault_in_a_nested_run_counts(self):
        self.weftcl("run", "--check", "sh", "-c", '"$0" run --check "$1" 1; true', WEFTCL, LAUNCH, status=66)

    def test_settings_cannot_switch_it_off(self):
        self.weftcl("run", "--check", LAUNCH, "1", status=66, WEFTCL_CHECK="0", WEFTCL_FAULT_LIST="list")
        self.assertRegex((self.folder / "list").read_text(), r"\Alaunch \(process \d+\)\n\Z")

    def test_users_choices_on_a_fault_are_kept(self):
        for given, passed in ("stop", "stop,fail\n"), ("", "fail\n"):
            self.assertEqual(self.weftcl("run", "-cq", "printenv", "WEFTCL_ON_FAULT", WEFTCL_ON_FAULT=given), passed)


class Gdb(CommandTest):
    def test_stops_in_a_kernel_with_the_script_loaded(self):
        self.write("my commands", "weftcl where\nprint id\n")
        output = self.weftcl("gdb", "-batch", "-ex", "break program.cl:3 if id == 2", "--ex=run", "-x", "my commands",
                             "--", LAUNCH, "0")
        self.assertRegex(output, r"kernel twice, .*global id \(2\)\n.*\n\$1 = 2\n")

    def test_check_stops_at_the_fault(self):
        output = self.weftcl("gdb", "--check", "--batch", "--ex", "run", "--ex", "print id", LAUNCH, "1")
        self.assertRegex(output, r"(?s)access out of bounds.*out\[id \+ offset\].*\$1 = 3\n")

    def test_missing_gdb_is_named(self):
        self.assertIn("cannot run gdb", self.weftcl("gdb", LAUNCH, status=127, PATH=self.folder))


unittest.main()

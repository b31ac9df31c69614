"""Tests `weftcl compile`, which builds kernel files without a host program."""

import os
import unittest

from fixture import LAUNCH, CommandTest

TWO_KERNELS = """
kernel void add(global float *a, global float *b) { a[get_global_id(0)] += b[get_global_id(0)]; }
kernel void pick(global int *a, global int *b) { a[get_global_id(0)] = a[b[get_global_id(0)]]; }
"""


class Compile(CommandTest):
    def test_good_files_pass_in_silence(self):
        self.write("a.cl", b"\xef\xbb\xbf// caf\xe9\r\n" + TWO_KERNELS.replace("\n", "\r\n").encode())
        self.write("-empty.cl", "")
        self.assertEqual(self.weftcl("compile", "--", "a.cl", "-empty.cl"), "")

    def test_errors_name_each_file_and_line(self):
        self.write("a b.cl", "kernel void k() {\n  missing = 1;\n}\n")
        self.write("good.cl", TWO_KERNELS)
        self.write("linked.cl", "void absent(void);\nkernel void k() { absent(); }\n")
        output = self.weftcl("compile", "a b.cl", "linked.cl", "good.cl", status=1)
        self.assertRegex(output, r"\Aa b.cl:2:3: error: use of undeclared identifier 'missing'")
        self.assertRegex(output, r"\nlinked.cl:.*undefined function 'absent'")

    def test_warning_is_printed_once(self):
        self.write("a.cl", "#warning careful\n" + TWO_KERNELS)
        self.assertEqual(self.weftcl("compile", "--report", "a.cl").count("a.cl:1:2: warning: careful"), 1)
        self.weftcl("compile", "--build=-Werror", "a.cl", status=1)

    def test_macros_and_headers(self):
        self.write('odd "name" \\/beside.h', "#define ONE 1\n")
        self.write("else where/far.h", "#define TWO 2\n")
        path = self.write('odd "name" \\/a.cl', '#include "beside.h"\n#include <far.h>\n'
                          "typedef char sum[ONE + TWO == THREE && sizeof(TEXT) == 4 ? 1 : -1];\n" + TWO_KERNELS)
        self.weftcl("compile", "--report", "-I", "else where", "-DTHREE=4 - 1", "-D", 'TEXT="a b"', path)
        self.assertIn("unknown build option", self.weftcl("compile", "-b", "-fast", path, status=1))

    def test_files_that_cannot_be_compiled(self):
        os.mkfifo(self.folder / "pipe")
        os.truncate(self.write("huge.cl", ""), 1 << 40)
        for name, message in (("absent.cl", "cannot read absent.cl: No such file"), (".", ". is not a regular file"),
                              ("pipe", "pipe is not a regular file"), ("huge.cl", "larger than the limit")):
            self.assertIn(message, self.weftcl("compile", name, status=1))

    def test_lowered_limits_are_enforced(self):
        self.write("a.cl", "kernel __attribute__((reqd_work_group_size(16, 16, 1))) void wide() {}\n"
                           "kernel void deep() { local volatile char a[2000]; a[get_local_id(0)] = 1; }\n")
        self.weftcl("compile", "a.cl")
        output = self.weftcl("compile", "a.cl", status=1, WEFTCL_MAX_GROUP_SIZE=255, WEFTCL_MAX_LOCAL_MEMORY="1K")
        self.assertIn("a.cl: error: kernel 'wide' requires groups of 16 x 16 x 1, and the limit is 255", output)
        self.assertIn("a.cl: error: kernel 'deep' needs 2000 bytes of local memory, and the limit is 1024", output)

    def test_report(self):
        self.write("a.cl", TWO_KERNELS)
        self.assertRegex(self.weftcl("compile", "--report", "a.cl", WEFTCL_WIDTH=4),
                         r"\Aadd: width 4 along x; gathers 0.*\npick: width 4 along x; gathers 1.*\n\Z")
        self.assertRegex(self.weftcl("compile", "--report", "-k", "add", "a.cl"), r"\Aadd: width.*\n\Z")
        self.assertIn("a.cl has no kernel 'ad'", self.weftcl("compile", "--report", "-k", "ad", "a.cl", status=1))

    def test_ir_and_assembly_follow_the_settings_and_the_group(self):
        self.write("a.cl", TWO_KERNELS + "kernel void size(global int *a) { *a = 1000 * get_local_size(1); }")
        self.assertIn("fadd <4 x float>", self.weftcl("compile", "--ir", "-k", "add", "a.cl", WEFTCL_WIDTH=4))
        self.assertIn("i32 7000", self.weftcl("compile", "--ir", "-k", "size", "--group", "8,7", "a.cl"))
        self.assertIn("\taddps\t", self.weftcl("compile", "--assembly", "-k", "add", "a.cl", WEFTCL_ISA="x86-64"))

    def test_binary_runs_in_a_program(self):
        self.write("a.cl", "kernel void twice(global int *out, int offset) { out[get_global_id(0)] = VALUE; }")
        self.weftcl("compile", "a.cl", "-DVALUE=7", "-o", "a.bin")
        self.assertIn(": 7 7 7 7", self.weftcl("run", LAUNCH, "0", "a.bin"))

    def test_output_destroys_nothing(self):
        good, old = self.write("good.cl", TWO_KERNELS), self.write("old.bin", "kept")
        self.weftcl("compile", self.write("bad.cl", "}"), "-o", old, status=1)
        self.assertIn("would replace its source", self.weftcl("compile", good, "-o", "./good.cl", status=1))
        self.assertEqual((good.read_text(), old.read_text()), (TWO_KERNELS, "kept"))
        self.assertIn("No space left", self.weftcl("compile", good, "-o", "/dev/full", status=1))


unittest.main()

"""Tests the contents of the .deb and the tarball. tools/try-packages installs them on a bare system."""

import os
import re
import unittest

from fixture import BUILD, LAUNCH, RIGHT_RESULT, CommandTest, newest_glibc

PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(user NONE)
enable_testing()
add_subdirectory(early)
find_package(WeftCL 0.1 REQUIRED)
weftcl_select_driver(${SETTINGS})
add_test(NAME late COMMAND "%(launch)s" 0)
add_test(NAME faulty COMMAND WeftCL::weftcl run --check -- "%(launch)s" 1)
"""


class Packages(CommandTest):
    def make(self, generator, pattern):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-D", "QUICK=ON", "-B",
                  self.folder)
        return next(self.folder.glob(pattern))

    def test_deb(self):
        deb = self.make("DEB", "weftcl_*_amd64.deb")
        self.call("dpkg-deb", "--raw-extract", deb, "root")
        root = self.folder / "root"
        control = (root / "DEBIAN/control").read_text()
        glibc = newest_glibc(root / "usr/bin/weftcl", root / "usr/lib/libweftcl.so", *root.glob("usr/lib/*/weftcl-*"))
        self.assertIn(f"\nDepends: ocl-icd-libopencl1 | libopencl1, libc6 (>= 2.{glibc})\n", control)
        # With conffiles or a postrm, removing the package would leave something.
        self.assertEqual({path.name for path in (root / "DEBIAN").iterdir()}, {"control", "md5sums", "triggers"})
        self.assertEqual((root / "etc/OpenCL/vendors/weftcl.icd").read_text(), "/usr/lib/libweftcl.so\n")
        self.assertTrue((root / "usr/share/man/man1/weftcl.1.gz").exists())
        self.assertTrue((root / "usr/share/gdb/auto-load/usr/lib/libweftcl.so-gdb.py").exists())
        self.assertTrue(os.access(root / "usr/lib/weftcl/weftcl-topology", os.X_OK))
        for name in "weftcl_pytest.py", "weftcl_pytest.dist-info/entry_points.txt":
            self.assertTrue((root / "usr/share/weftcl/python" / name).exists())
        self.assertTrue((root / "usr/lib/cmake/WeftCL/WeftCLCheckTests.cmake").exists())
        self.assertEqual(list(root.rglob("libOpenCL*")), [])
        self.assertEqual(set(re.findall(r"^\S+ (\S+)", self.call("dpkg-deb", "--contents", deb), re.M)), {"root/root"})
        self.assertRegex(self.call(root / "usr/bin/weftcl", "run", LAUNCH, "0"), RIGHT_RESULT)

    def test_tarball(self):
        self.call("tar", "-xf", self.make("TZST", "weftcl-*.tar.zst"))
        copy = next(self.folder.glob("weftcl-*/bin")).parent.rename(self.folder / "it's moved (é)")
        weftcl = copy / "bin/weftcl"
        self.assertEqual(sorted(path.name for path in copy.iterdir()), ["bin", "lib", "share"])
        compiler = copy / "lib/weftcl/weftcl-compiler"
        self.assertNotRegex(self.call("readelf", "-SW", compiler), r"\.symtab|\.eh_frame")
        self.assertEqual(compiler.read_bytes().count(b"polly-process-unprofitable"), 0)
        self.assertRegex(self.call(weftcl, "run", LAUNCH, "0"), RIGHT_RESULT)
        self.assertIn("kernel twice, group (0)", self.call(weftcl, "gdb", "-batch", "-ex", "break twice", "-ex", "run",
                                                           "-ex", "weftcl where", LAUNCH, "0"))
        with self.subTest("the spare loader serves only where the machine's does not"):
            self.assertNotIn("LD_LIBRARY_PATH", self.call(weftcl, "run", "env"))
            self.write("broken/libOpenCL.so.1", "")
            self.assertEqual(self.call(weftcl, "run", "printenv", "LD_LIBRARY_PATH", LD_LIBRARY_PATH="broken"),
                             f"broken:{copy}/lib/weftcl/loader\n")
            self.assertRegex(self.call(weftcl, "run", LAUNCH, "0", LD_LIBRARY_PATH=copy / "lib/weftcl/loader"),
                             RIGHT_RESULT)
        with self.subTest("the CMake package"):
            self.check_cmake_package(copy)

    def check_cmake_package(self, prefix):
        self.write("user/CMakeLists.txt", PROJECT % {"launch": LAUNCH})
        self.write("user/early/CMakeLists.txt", f'add_test(NAME early COMMAND "{LAUNCH}" 0)')
        configure = ["cmake", "-S", "user", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}"]
        self.environment["OCL_ICD_VENDORS"] = "/absent"
        self.call(*configure, "-DSETTINGS=WEFTCL_DEVICE_TYPE=gpu")
        output = self.call("ctest", "--test-dir", "out", "--verbose", status=8)
        self.assertEqual(output.count("1 of 1, a GPU: 0 2 4 6"), 2)
        self.assertRegex(output, r"(?s)access out of bounds.*1 tests failed out of 3.* - faulty ")
        self.assertIn("1 of 1, a GPU", self.call("ctest", "--test-dir", "out/early", "--verbose"))
        self.assertIn("'gpu' is not NAME=VALUE", self.call(*configure, "-DSETTINGS=gpu", status=1))


unittest.main()

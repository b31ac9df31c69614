"""Tests that the wheel gives PyOpenCL the driver. It leaves out the compiler, which takes seconds to compress."""

import shutil
import sys
import tarfile
import unittest

from fixture import BUILD, SOURCE, CommandTest, newest_glibc

LIST = "import pyopencl; print(len([p for p in pyopencl.get_platforms() if p.name == 'WeftCL']))"


class Wheel(CommandTest):
    def install(self):
        tarball = self.folder / "weftcl-1.2.3-linux-x86_64.tar.gz"
        with tarfile.open(tarball, "w:gz", compresslevel=0) as archive:
            for name in "bin/weftcl", "lib/libweftcl.so", "share/weftcl/python":
                archive.add(BUILD / name, f"weftcl/{name}")
        self.call(SOURCE / "packaging/wheel/make-wheel", tarball)
        glibc = newest_glibc(BUILD / "bin/weftcl", BUILD / "lib/libweftcl.so")
        [wheel] = self.folder.glob(f"weftcl-1.2.3-py3-none-manylinux_2_{glibc}_x86_64.whl")
        self.call(sys.executable, "-m", "venv", "--without-pip", "--system-site-packages", "venv")
        self.call("venv/bin/python", "-m", "pip", "install", "--no-index", "--no-compile", wheel)

    def python(self, code, *options, **settings):
        return self.call("venv/bin/python", *options, "-c", code, **settings)

    def test_wheel(self):
        self.install()
        [site] = self.folder.glob("venv/lib/*/site-packages")
        # A second copy of the driver stands for another vendor's.
        self.write("vendors/other.icd", f"{BUILD}/lib/libweftcl.so\n")
        self.environment["OPENCL_VENDOR_PATH"] = "vendors"

        with self.subTest("a loader of the system gets the driver beside the others, and so does a child's"):
            child = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {LIST!r}])"
            self.assertEqual(self.python(f"{LIST}; {child}"), "2\n2\n")
            self.assertEqual(len(list(self.folder.glob(".cache/weftcl-vendors/*"))), 1)
        with self.subTest("the command selects the driver alone"):
            code = f"{LIST}; import os; print(os.environ['PYOPENCL_HOME'])"
            self.assertEqual(self.call("venv/bin/weftcl", "run", "venv/bin/python", "-c", code),
                             f"1\n{self.folder}/venv/lib\n")
        with self.subTest("a cache that cannot be written costs no other driver"):
            self.assertRegex(self.python(LIST, XDG_CACHE_HOME="/dev/null"), r"(?s)only under `weftcl run`.*\n1\n$")
        with self.subTest("a loader beside the .icd file, as in PyOpenCL's wheels, can follow it"):
            loader = next(path for path in self.python("import pyopencl; print(open('/proc/self/maps').read())").split()
                          if "libOpenCL" in path)
            libs = site / "pyopencl/.libs"
            shutil.copy(loader, libs / "libOpenCL.so.1")
            self.assertEqual(self.python(LIST, LD_LIBRARY_PATH=libs, OPENCL_VENDOR_PATH=libs), "1\n")
        with self.subTest("without PyOpenCL, importing it still fails"):
            self.assertIn("No module named 'pyopencl'",
                          self.python(f"import site; site.addsitedir({str(site)!r}); import pyopencl", "-S", status=1))
        with self.subTest("pytest finds the plug-in"):
            self.assertIn("weftcl-1.2.3", self.call("venv/bin/python", "-m", "pytest", "-VV"))


unittest.main()

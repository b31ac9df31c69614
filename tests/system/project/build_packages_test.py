"""Tests that a plain `cmake -S . -B build` needs only the "build" packages of tools/packages.txt.

The tests' own packages are installed here, so building would prove nothing. Instead, this configures such a build and
asks dpkg who owns each file that CMake found, and each system header that the sources include.
"""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[3]
INCLUDE_FOLDERS = [Path("/usr/include"), *Path("/usr/include").glob("*-linux-gnu")]


def dpkg_query(*arguments):
    return subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True).stdout.splitlines()


def build_packages():
    """Gives the listed packages, those that every Debian has, and all that either depend on."""
    lines = (SOURCE / "tools/packages.txt").read_text().splitlines()
    pending = [name for line in lines if line.startswith("build ") for name in line.split()[1:]]
    needs = {}
    for row in dpkg_query("--show", "--showformat", "${Package}\t${Essential}\t${Depends}, ${Pre-Depends}\n"):
        name, essential, depends = row.split("\t")
        needs[name] = re.findall(r"(?:^|, )([\w.+-]+)", depends)  # Of alternatives, apt takes the first.
        if essential == "yes":
            pending.append(name)
    found = set()
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending += needs.get(name, [])
    return found


def files_used_by(build):
    cache = (build / "CMakeCache.txt").read_text()
    # CMake and its modules look for the tools named CMAKE_* and *_EXECUTABLE unasked, and do without them.
    files = {Path(path) for path in re.findall(r"^(?!CMAKE_|\w+_EXECUTABLE:)\w+:(?:FILE)?PATH=(/usr/.*)", cache, re.M)}
    compiled = {Path(entry["file"]) for entry in json.loads((build / "compile_commands.json").read_text())}
    headers = {header for folder in {file.parent for file in compiled} for header in folder.glob("*.h")}
    included = {name for file in compiled | headers if not file.is_relative_to(build)
                for name in re.findall(r"^#include <(.*)>", file.read_text(), re.M)}
    files |= {folder / name for folder in INCLUDE_FOLDERS for name in included}
    return [file for file in files if file.is_file()]


def other_packages_used_by(build):
    rows = dpkg_query("--search", *files_used_by(build))
    return {row.split(":")[0] for row in rows if not row.startswith("diversion ")} - build_packages()


class BuildPackagesTest(unittest.TestCase):
    def test_a_plain_build_uses_no_other_package(self):
        with tempfile.TemporaryDirectory() as build:
            # The build uses MPI only if it is there.
            subprocess.run(["cmake", "-S", SOURCE, "-B", build, "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON"],
                           env={"PATH": "/usr/bin:/bin"}, check=True)
            self.assertEqual(other_packages_used_by(Path(build)), set())

    def test_the_same_search_finds_the_packages_of_the_tests(self):
        [boost] = dpkg_query("--show", "--showformat=${Depends}", "libboost-dev")
        self.assertLessEqual({"libcmocka-dev", "libopenmpi-dev", boost},
                             other_packages_used_by(Path(os.environ["BUILD"])))


if __name__ == "__main__":
    unittest.main()

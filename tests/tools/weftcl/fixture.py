"""The base class of the command's tests, which runs `weftcl` in a scratch folder with a bare environment."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["BUILD"]).resolve()
SOURCE = Path(__file__).resolve().parents[3]
WEFTCL = BUILD / "bin/weftcl"
LAUNCH = BUILD / "tests/tools/weftcl/launch"
RIGHT_RESULT = r"WeftCL [\d.]+, 1 of 1, a CPU: 0 2 4 6\n"

# Root passes every test of permission, unless it gives that power up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


def newest_glibc(*files):
    """The minor number of the latest version of glibc from which these files take a symbol."""
    symbols = subprocess.check_output(["nm", "--dynamic", "--undefined-only", *files], text=True)
    return max(map(int, re.findall(r"@GLIBC_2\.(\d+)", symbols)))


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="weftcl test ")).resolve()
        self.addCleanup(shutil.rmtree, self.folder)
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "TMPDIR": str(self.folder),
                            "PYTHONWARNINGS": "ignore:Unable to import recommended hash"}  # Debian 13's pytools

    def call(self, *command, status=0, **settings):
        """Runs the command, checks its exit status, and gives all that it printed."""
        environment = {name: str(value) for name, value in (self.environment | settings).items() if value is not None}
        done = subprocess.run(command, env=environment, cwd=self.folder, stdin=subprocess.DEVNULL, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=200)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def weftcl(self, *arguments, **options):
        return self.call(WEFTCL, *arguments, **options)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def mounting(self, script):
        """The start of a command that runs with mounts of its own, which the script makes."""
        unshare = ["unshare", "--mount"] + (["--map-root-user"] if os.geteuid() else [])
        if subprocess.run([*unshare, "true"], capture_output=True).returncode:
            self.skipTest("this machine allows no mount namespace")
        return [*unshare, "sh", "-ec", f'{script}; exec "$@"', "sh"]

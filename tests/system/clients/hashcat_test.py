"""Tests that hashcat passes its self-test on WeftCL, and finds the word behind hashes that Python made."""

import hashlib
import os
import subprocess
import tempfile
import unittest

WORD = b"loom7"


class HashcatTest(unittest.TestCase):
    def find(self, mode, digest, *options):
        with tempfile.TemporaryDirectory() as folder:
            # Without folders of its own, it would keep binaries and results from an earlier run.
            environment = os.environ | {"HOME": folder, "XDG_DATA_HOME": folder, "XDG_CACHE_HOME": folder}
            done = subprocess.run(["hashcat", f"--hash-type={mode}", "--attack-mode=3", "--opencl-device-types=1",
                                   "--backend-ignore-cuda", "--backend-ignore-hip", "--potfile-disable", *options,
                                   digest, "lo?l?l?d"], env=environment, capture_output=True, text=True)
        output = done.stdout + done.stderr
        self.assertEqual(done.returncode, 0, output)
        self.assertIn("[WeftCL]", output)
        self.assertIn(f"{digest}:{WORD.decode()}", output)

    def test_md5(self):
        self.find(0, hashlib.md5(WORD).hexdigest())

    def test_sha1_in_vectors(self):
        self.find(100, hashlib.sha1(WORD).hexdigest(), "--optimized-kernel-enable")

    def test_sha256(self):
        self.find(1400, hashlib.sha256(WORD).hexdigest())

    def test_sha512_in_vectors(self):
        self.find(1700, hashlib.sha512(WORD).hexdigest(), "--optimized-kernel-enable")

    def test_sha3(self):
        self.find(17400, hashlib.sha3_256(WORD).hexdigest())


if __name__ == "__main__":
    unittest.main(verbosity=2)

"""Tests that clFFT's transforms on WeftCL agree with numpy's."""

import ctypes
import unittest
from ctypes import byref, c_size_t, c_void_p

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array

LIBRARY = ctypes.CDLL("libclFFT.so.2")
FORWARD, BACKWARD, DOUBLE = -1, 1, 2


class ClFFTTest(unittest.TestCase):
    def call(self, name, *arguments):
        self.assertEqual(getattr(LIBRARY, f"clfft{name}")(*arguments), 0, name)

    def setUp(self):
        [platform] = cl.get_platforms()
        self.assertEqual(platform.name, "WeftCL")
        self.queue = cl.CommandQueue(cl.Context(platform.get_devices()))
        self.call("Setup", None)
        self.addCleanup(self.call, "Teardown")

    def transform(self, shape, dtype, tolerance):
        random = np.random.default_rng(1)
        signal = (random.normal(size=shape) + 1j * random.normal(size=shape)).astype(dtype)
        data, plan = cl_array.to_device(self.queue, signal), c_size_t()
        queue, buffer = c_void_p(self.queue.int_ptr), c_void_p(data.data.int_ptr)
        self.call("CreateDefaultPlan", byref(plan), c_void_p(self.queue.context.int_ptr), len(shape),
                  (c_size_t * len(shape))(*reversed(shape)))
        if dtype == np.complex128:
            self.call("SetPlanPrecision", plan, DOUBLE)
        for direction, wanted in (FORWARD, np.fft.fftn(signal)), (BACKWARD, signal):
            self.call("EnqueueTransform", plan, direction, 1, byref(queue), 0, None, None, byref(buffer), None, None)
            self.assertLess(np.abs(data.get() - wanted).max(), tolerance * np.abs(wanted).max())
        self.call("DestroyPlan", byref(plan))

    def test_power_of_two(self):
        self.transform((4096,), np.complex64, 1e-5)

    def test_mixed_radices(self):
        self.transform((2 * 3 * 5 * 7 * 11,), np.complex128, 1e-13)

    def test_longer_than_local_memory(self):
        self.transform((1 << 18,), np.complex64, 1e-5)

    def test_two_dimensions(self):
        self.transform((96, 250), np.complex128, 1e-13)

    def test_three_dimensions(self):
        self.transform((16, 27, 40), np.complex64, 1e-5)


if __name__ == "__main__":
    unittest.main(verbosity=2)

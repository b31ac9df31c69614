"""Tests that PyOpenCL's arrays, algorithms, images and shared memory on WeftCL agree with numpy."""

import unittest
import warnings

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pyopencl.clmath as cl_math
from numpy.testing import assert_allclose, assert_array_equal
from pyopencl.scan import InclusiveScanKernel

COUNT = 100_003


class PyOpenCLTest(unittest.TestCase):
    def setUp(self):
        warnings.simplefilter("error", cl.CompilerWarning)
        [platform] = cl.get_platforms()
        self.assertEqual(platform.name, "WeftCL")
        self.context = cl.Context(platform.get_devices())
        self.queue = cl.CommandQueue(self.context)
        self.random = np.random.default_rng(1)

    def upload(self, values):
        return cl_array.to_device(self.queue, values)

    def test_arrays(self):
        for dtype, tolerance in (np.float32, 1e-5), (np.float64, 1e-13):
            a, b = self.random.random((2, COUNT), dtype)
            got = cl_math.sin(self.upload(a)) * self.upload(b) + 2
            assert_allclose(got.get(), np.sin(a) * b + 2, rtol=tolerance)

    def test_reductions(self):
        integers = self.random.integers(-1000, 1000, COUNT, np.int32)
        self.assertEqual(cl_array.sum(self.upload(integers)).get(), integers.sum())
        a, b = self.random.random((2, COUNT))
        self.assertEqual(cl_array.max(self.upload(a)).get(), a.max())
        assert_allclose(cl_array.dot(self.upload(a), self.upload(b)).get(), a @ b, rtol=1e-12)

    def test_scan(self):
        values = self.random.integers(-1000, 1000, COUNT, np.int32)
        scan = InclusiveScanKernel(self.context, np.int32, "a + b", neutral="0")
        assert_array_equal(scan(self.upload(values)).get(), np.cumsum(values))

    def test_image(self):
        program = cl.Program(self.context, """
            kernel void between(read_only image2d_t image, sampler_t sampler, global float4 *out) {
                int x = get_global_id(0), y = get_global_id(1);
                out[y * get_global_size(0) + x] = read_imagef(image, sampler, (float2)(x + 1, y + 1));
            }""").build()
        pixels = self.random.random((38, 54, 4), np.float32)
        sampler = cl.Sampler(self.context, False, cl.addressing_mode.CLAMP_TO_EDGE, cl.filter_mode.LINEAR)
        out = cl_array.empty(self.queue, (37, 53, 4), np.float32)
        program.between(self.queue, (53, 37), None, cl.image_from_array(self.context, pixels, 4), sampler, out.data)
        assert_allclose(out.get(), (pixels[:-1, :-1] + pixels[1:, :-1] + pixels[:-1, 1:] + pixels[1:, 1:]) / 4, 1e-5)

    def test_shared_virtual_memory_and_stored_binary(self):
        values = cl.fsvm_empty(self.context, COUNT, np.int32)
        values[:] = np.arange(COUNT)
        for _ in "built from source", "loaded from PyOpenCL's cache":
            program = cl.Program(self.context, "kernel void triple(global int *v) { v[get_global_id(0)] *= 3; }")
            program.build("-cl-std=CL3.0").triple(self.queue, values.shape, None, cl.SVM(values)).wait()
        assert_array_equal(values, 9 * np.arange(COUNT))


if __name__ == "__main__":
    unittest.main(verbosity=2)

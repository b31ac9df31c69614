"""Tests that OpenCV's UMat operations run as kernels and agree with its CPU code, and tests its device queries."""

import ctypes
import os
import unittest

import cv2
import numpy as np
import pyopencl as cl
from numpy.testing import assert_allclose

LOADER = ctypes.CDLL(os.environ["OPENCV_OPENCL_RUNTIME"])
launches, failures = (ctypes.c_int.in_dll(LOADER, name) for name in ("launches", "failures"))

random = np.random.default_rng(1)
COLOUR = cv2.GaussianBlur(random.integers(0, 256, (243, 322, 3), np.uint8), (5, 5), 1)
GREY = cv2.cvtColor(COLOUR, cv2.COLOR_BGR2GRAY)
FLOATS = random.random((128, 128), np.float32)
ROTATION = cv2.getRotationMatrix2D((160, 120), 20, 1.1)

# Each has its input, the operation, and the largest difference allowed.
OPERATIONS = {
    "add": (COLOUR, lambda m: cv2.add(m, m), 0),
    "cvtColor": (COLOUR, lambda m: cv2.cvtColor(m, cv2.COLOR_BGR2GRAY), 1),
    "threshold": (GREY, lambda m: cv2.threshold(m, 128, 255, cv2.THRESH_BINARY)[1], 0),
    "transpose": (GREY, cv2.transpose, 0),
    "resize": (COLOUR, lambda m: cv2.resize(m, (500, 301)), 1),
    "warpAffine": (GREY, lambda m: cv2.warpAffine(m, ROTATION, (322, 243), borderMode=cv2.BORDER_CONSTANT), 1),
    "GaussianBlur": (GREY, lambda m: cv2.GaussianBlur(m, (7, 7), 1.5), 1),
    "Sobel": (GREY, lambda m: cv2.Sobel(m, cv2.CV_32F, 1, 0, ksize=5), 0.01),
    "boxFilter": (GREY, lambda m: cv2.blur(m, (5, 5)), 1),
    "medianBlur": (GREY, lambda m: cv2.medianBlur(m, 3), 0),
    "erode": (GREY, lambda m: cv2.erode(m, np.ones((5, 5), np.uint8)), 0),
    "pyrDown": (GREY, cv2.pyrDown, 1),  # Its kernel rounds ties to even, and its CPU code rounds them up.
    "equalizeHist": (GREY, cv2.equalizeHist, 1),
    "integral": (GREY, cv2.integral, 0),
    "sumElems": (COLOUR, cv2.sumElems, 0),
    # Without a mask, the Python binding passes an empty one that OpenCV cannot give to its kernel.
    "meanStdDev": (GREY[:128, :128].copy(), lambda m: cv2.meanStdDev(m, mask=m)[1], 1e-3),
    "minMaxLoc": (FLOATS, lambda m: cv2.minMaxLoc(m)[:2], 0),
    "exp": (FLOATS.astype(np.float64), cv2.exp, 1e-9),
    "gemm": (FLOATS, lambda m: cv2.gemm(m, m, 1, m, 0.5), 1e-3),
    "dft": (FLOATS, lambda m: cv2.dft(m, flags=cv2.DFT_COMPLEX_OUTPUT), 0.01),
}


def printf_buffer_size(device):
    """PyOpenCL asks for this size_t with room for four bytes."""
    size = ctypes.c_size_t()
    LOADER.clGetDeviceInfo(ctypes.c_void_p(device.int_ptr), cl.device_info.PRINTF_BUFFER_SIZE, ctypes.c_size_t(8),
                           ctypes.byref(size), None)
    return size.value


def expected_answers(device):
    same_name = """name version extensions available type address_bits compiler_available double_fp_config
        driver_version endian_little error_correction_support execution_capabilities global_mem_cache_size
        global_mem_cache_type global_mem_cacheline_size global_mem_size host_unified_memory image2d_max_height
        image2d_max_width image3d_max_depth image3d_max_height image3d_max_width image_max_array_size
        image_max_buffer_size image_support linker_available local_mem_size local_mem_type max_clock_frequency
        max_compute_units max_constant_args max_constant_buffer_size max_mem_alloc_size max_parameter_size
        max_read_image_args max_samplers max_work_group_size max_write_image_args mem_base_addr_align
        profiling_timer_resolution single_fp_config opencl_c_version""".split()
    same_name += [f"{kind}_vector_width_{scalar}" for kind in ("native", "preferred")
                  for scalar in ("char", "short", "int", "long", "half", "float", "double")]
    answers = {name.replace("_", ""): getattr(device, name) for name in same_name}
    return answers | {
        "vendorname": device.vendor, "vendorid": 0, "isamd": False, "isintel": False, "isnvidia": False,
        "openclversion": device.version, "deviceversionmajor": 3, "deviceversionminor": 1,
        "maxworkitemdims": 3, "imagefrombuffersupport": True, "intelsubgroupssupport": True,
        "hasfp16": True, "hasfp64": True, "printfbuffersize": printf_buffer_size(device),
        "halffpconfig": device.half_fp_config if "cl_khr_fp16" in device.extensions else 0,
    }


class OpenCVTest(unittest.TestCase):
    def setUp(self):
        [platform] = cl.get_platforms()
        self.assertEqual(platform.name, "WeftCL")
        [self.device] = platform.get_devices()
        self.assertTrue(cv2.ocl.useOpenCL())

    def test_every_device_query(self):
        device = cv2.ocl.Device_getDefault()
        self.assertTrue(device.isExtensionSupported("cl_khr_fp64"))
        self.assertFalse(device.isExtensionSupported("cl_khr_gl_sharing"))
        answers = expected_answers(self.device)
        queries = {name for name in dir(device) if name[0] != "_"} - {"getDefault", "isExtensionSupported"}
        for query in sorted(queries):
            with self.subTest(query):
                self.assertEqual(getattr(device, query)(), answers[query.lower().replace("_", "")])

    def test_operations(self):
        for name, (source, operation, tolerance) in OPERATIONS.items():
            with self.subTest(name):
                launches.value = failures.value = 0
                got = operation(cv2.UMat(source))
                got = got.get() if isinstance(got, cv2.UMat) else got
                self.assertEqual(failures.value, 0, "a build or a launch failed")
                self.assertGreater(launches.value, 0, "no kernel ran")
                assert_allclose(np.float64(got), np.float64(operation(source)), rtol=0, atol=tolerance)


if __name__ == "__main__":
    unittest.main(verbosity=2)

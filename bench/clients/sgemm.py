"""Prints the GFLOP/s of CLBlast's SGEMM, with the parameters that it picks for the device."""

import ctypes
import json
from ctypes import byref, c_float, c_size_t, c_void_p

import numpy as np
import pyopencl as cl

from conformance.timing import steady_seconds

ROW_MAJOR, NOT_TRANSPOSED = 101, 111
SIZES = [256, 1024]  # CLBlast has one kernel for small matrices and another for large ones.


def measure(context: cl.Context, n: int) -> float | str:
    queue = cl.CommandQueue(context)
    clblast = ctypes.CDLL("libclblast.so.1")
    a, b, c = np.random.default_rng(1).random((3, n, n), np.float32)
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=matrix) for matrix in (a, b, c)]
    on_a, on_b, on_c = ((c_void_p(buffer.int_ptr), c_size_t(0), c_size_t(n)) for buffer in buffers)

    def multiply() -> None:
        status = clblast.CLBlastSgemm(ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, *3 * [c_size_t(n)], c_float(1), *on_a,
                                      *on_b, c_float(0), *on_c, byref(c_void_p(queue.int_ptr)), None)
        if status:
            raise SystemExit(f"CLBlastSgemm returned {status}")
        queue.finish()

    multiply()
    cl.enqueue_copy(queue, c, buffers[2])
    return 2 * n**3 / steady_seconds(multiply) / 1e9 if np.allclose(c, a @ b, rtol=1e-4) else "wrong"


if __name__ == "__main__":
    device_context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    print(json.dumps({n: measure(device_context, n) for n in SIZES}))

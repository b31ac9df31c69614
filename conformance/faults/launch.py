"""Launches one kernel, and gives what check mode reported."""

import os
import re
import warnings
from collections.abc import Sequence
from tempfile import TemporaryFile
from typing import Any

import numpy as np
import pyopencl as cl

SCALARS = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4", "long": "i8",
           "ulong": "u8", "half": "f2", "float": "f4", "double": "f8"}

warnings.simplefilter("ignore")
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)


def build(source: str, options: str) -> Any:
    return cl.Program(context, source).build(f"-w -cl-kernel-arg-info {options}")


def type_name(kernel: Any, index: int) -> str:
    return str(kernel.get_arg_info(index, cl.kernel_arg_info.TYPE_NAME))


def element_type(name: str) -> "np.dtype[Any]":
    """A structure is taken to be made of ints."""
    return np.dtype(SCALARS.get(re.sub(r"\d*\**$", "", name), "i4"))


def is_local(kernel: Any, index: int) -> bool:
    qualifier = kernel.get_arg_info(index, cl.kernel_arg_info.ADDRESS_QUALIFIER)
    return bool(qualifier == cl.kernel_arg_address_qualifier.LOCAL)


def reports_of(kernel: Any, global_size: Sequence[int], local_size: Sequence[int], arguments: Sequence[object],
               offset: Sequence[int] | None = None) -> str:
    saved = os.dup(2)
    with TemporaryFile("w+", errors="replace") as log:
        os.dup2(log.fileno(), 2)
        try:
            kernel(queue, tuple(global_size), tuple(local_size), *arguments, global_offset=offset).wait()
        finally:
            os.dup2(saved, 2)
        log.seek(0)
        return log.read()


def headings(reports: str) -> list[str]:
    return re.findall(r"^weftcl: (.*) in kernel '", reports, re.MULTILINE)

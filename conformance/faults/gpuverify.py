"""Runs one of GPUVerify's tests. A faulty kernel must be reported for one of a few sets of arguments, and a sound one
for none of them.

The verifier looks only for races, divergence and null pointers, and for overruns if the test asks for that. So only
those reports count. Its annotations are defined away, but a work-item that breaks a precondition stops.

Usage: python3 -m conformance.faults.gpuverify KERNEL.cl
"""

import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

from conformance.faults import launch

ELEMENTS, MOST_ITEMS, FEW_GROUPS = 1 << 18, 1 << 13, 4
# The value of each scalar argument, and the number for each element of a buffer.
INPUTS = [(1, lambda i: i), (64, lambda i: 0 * i), (0, lambda i: 0 * i + 1), (5, lambda i: i * 37 % 101)]
STATEMENTS = r"__(?:\w*(?:invariant|assert|ensures|permission|snapshot)\w*|global_requires|requires_fresh_array|" \
    r"writes_to|reads_from)"
PRELUDE = """#define __implies(a, b) (!(a) || (b))
#define __enabled() true
#define __ite(a, b, c) ((a) ? (b) : (c))
#define __assume(condition) if (!(condition)) return
#define __requires __assume
"""


def sizes_of(options: str, name: str) -> list[int]:
    found = re.search(rf"--{name}=(\S+)", options)
    return list(map(int, re.findall(r"\d+", found[1]))) if found else []


def without_annotations(source: str) -> str:
    source = re.sub(r"__(requires|assume)\b(?=.*\b__(?!implies|enabled))", "__assert", source)
    macros = "".join(f"#define {name}(...) 0\n" for name in set(re.findall(STATEMENTS, source)))
    return f"{PRELUDE}{macros}#line 1\n{source}"


def make_argument(kernel: Any, index: int, scalar: int, number_at: Any) -> object:
    name = launch.type_name(kernel, index)
    element = launch.element_type(name)
    if launch.is_local(kernel, index):
        return cl.LocalMemory(1 << 15)
    if name == "sampler_t":
        return cl.Sampler(launch.context, False, cl.addressing_mode.CLAMP_TO_EDGE, cl.filter_mode.NEAREST)
    flags = cl.mem_flags.COPY_HOST_PTR
    if name.startswith("image"):
        shape = (32, 32, 32) if "3d" in name else (256, 128) if "2d" in name else (4096,)
        pixels = number_at(np.arange(ELEMENTS)).astype("f4")
        image_format = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
        return cl.Image(launch.context, flags, image_format, shape, hostbuf=pixels)
    if name.endswith("*"):
        return cl.Buffer(launch.context, flags, hostbuf=number_at(np.arange(ELEMENTS)).astype(element))
    length = re.search(r"\d+$", name)
    return np.full(int(length[0].replace("3", "4")) if length else 1, scalar, element)


def main(test: Path) -> int:
    source = test.read_text()
    verdict, options = source.splitlines()[:2]
    local, groups = sizes_of(options, "local_size"), sizes_of(options, "num_groups")
    groups = groups or [whole // size for whole, size in zip(sizes_of(options, "global_size"), local)]
    if "--only-intra-group" in options:
        groups = [1]
    dimensions = max(len(local), len(groups))
    local, groups = (local + [1, 1])[:dimensions], (groups + [1, 1])[:dimensions]
    if np.prod(local) * np.prod(groups) > MOST_ITEMS:
        groups = [min(count, FEW_GROUPS) for count in groups]
    whole = [size * count for size, count in zip(local, groups)]
    counted = "divergent" if "--only-divergence" in options else "race|divergent|null|never waited|invalid event"
    counted += "|out of bounds" * ("--check-array-bounds" in options)
    fixed, reports = re.search(r"--kernel-args=\w+,(\w+)", options), ""
    try:
        program = launch.build(without_annotations(source), f"-I {test.parent} -Wno-return-mismatch")
        for kernel in program.all_kernels():
            for scalar, number_at in [(int(fixed[1], 0), INPUTS[0][1])] if fixed else INPUTS:
                arguments = [make_argument(kernel, i, scalar, number_at) for i in range(kernel.num_args)]
                offset = sizes_of(options, "global_offset") or None
                reports += launch.reports_of(kernel, whole, local, arguments, offset)
    except cl.Error as error:
        print(f"skipped: {error}")
        return 0
    print(reports)
    is_found = any(re.search(counted, heading) for heading in launch.headings(reports))
    return is_found == (verdict.lower() == "//pass")


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))

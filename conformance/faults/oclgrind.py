"""Runs one of Oclgrind's kernel tests. Each kind of error that it expects must be reported, and a test that expects
none must get no report.

Usage: python3 -m conformance.faults.oclgrind TEST.sim
"""

import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

from conformance.faults import launch

# For each of Oclgrind's errors, the reports that say the same.
EQUIVALENTS = {
    "not aligned": "misaligned",
    "write-only": "write-only",
    "read-only": "read-only",
    "Invalid (read|write) of size": "out of bounds|null pointer",
    "exceeds static array": "out of bounds",
    "Invalid wait event": "invalid event",
    "data race": "data race",
    "Uninitialized": "uninitialised",
    "divergence": "divergent",
    "without waiting": "never waited",
}


def make_argument(kernel: Any, index: int, header: str, values: list[str]) -> object:
    fields = dict(field.partition("=")[::2] for field in header.split())
    if "null" in fields:
        return None
    size = int(fields["size"])
    if not size:
        return None
    if launch.is_local(kernel, index):
        return cl.LocalMemory(size)
    name = launch.type_name(kernel, index)
    element = launch.element_type(next((field for field in fields if field in launch.SCALARS), name))
    if "range" in fields:
        first, step, _ = map(float, fields["range"].split(":"))
        numbers = [first + step * i for i in range(size // element.itemsize)]
    else:
        numbers = [int(text, 16) if "hex" in fields else float(text) for text in values or [fields.get("fill", "0")]]
    data = np.resize(np.array(numbers).astype(element).view("u1"), size)
    if not name.endswith("*"):
        return data
    flags = cl.mem_flags.READ_ONLY if "ro" in fields else cl.mem_flags.WRITE_ONLY if "wo" in fields else 0
    if "noinit" in fields:
        return cl.Buffer(launch.context, flags, size)
    return cl.Buffer(launch.context, flags | cl.mem_flags.COPY_HOST_PTR, hostbuf=data)


def main(test: Path) -> int:
    text = test.read_text()
    options = re.search(r"--build-options (\S+)", text)
    head, *pieces = re.split(r"<(.*?)>", re.sub(r"#.*", "", text))
    file, name, *sizes = head.split()
    kernel = cl.Kernel(launch.build((test.parent / file).read_text(), options[1] if options else ""), name)
    arguments = [make_argument(kernel, i, pieces[2 * i], pieces[2 * i + 1].split()) for i in range(kernel.num_args)]
    reports = launch.reports_of(kernel, list(map(int, sizes[:3])), list(map(int, sizes[3:])), arguments)
    errors = re.findall(r"^ERROR (.*)", test.with_suffix(".ref").read_text(), re.MULTILINE)
    # Oclgrind takes what an invalid read gives to be uninitialised, and so reports that one fault twice.
    if any(error.startswith("Invalid read of") for error in errors):
        errors = [error for error in errors if not error.startswith("Uninitialized")]
    wanted = {next(ours for theirs, ours in EQUIVALENTS.items() if re.search(theirs, error)) for error in errors}
    missed = [ours for ours in wanted if not any(re.search(ours, heading) for heading in launch.headings(reports))]
    print(f"missed: {missed}\n{reports}")
    return bool(missed if errors else reports)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))

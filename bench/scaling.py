"""Measures how compile time grows with the size of a program, on generated programs."""

import random
from collections.abc import Callable

from bench.drivers import Comparison
from bench.kernel_files import time_file
from bench.model import Row, make_row

LAUNCH = "//! global 6400\n//! local 64\n//! arg out uint 6400\n//! arg in uint 8192\n"
VARIABLES = [f"v{i}" for i in range(8)]
# Integers only, so that results are exact. A tenth of the statements load, and a tenth branch.
STATEMENTS = [
    *2 * ["{a} += {b} ^ {n}u;", "{a} ^= rotate({b} + {c}, {shift}u);", "{a} = {a} * {odd}u + {b};",
          "{a} -= min({b}, {c}) >> {shift};"],
    "{a} += in[id + {offset}];",
    "if ({b} & {bit}u) {a} += {c} * {odd}u; else {c} ^= {a} >> {shift};",
]


def statements(count: int, choices: random.Random) -> list[str]:
    def statement() -> str:
        a, b, c = choices.sample(VARIABLES, 3)
        n = choices.getrandbits(32)
        return choices.choice(STATEMENTS).format(a=a, b=b, c=c, n=n, odd=n | 1, shift=n % 31 + 1, bit=1 << n % 32,
                                                 offset=n % 1024)

    return [statement() for _ in range(count)]


def kernel(name: str, body: list[str]) -> str:
    start = ", ".join(f"{variable} = in[id + {i}]" for i, variable in enumerate(VARIABLES))
    lines = ["uint id = get_global_id(0), l = get_local_id(0);", f"uint {start};", *body,
             f"out[id] = {' ^ '.join(VARIABLES)};"]
    return "\n    ".join([f"kernel void {name}(global uint *out, global const uint *in) {{", *lines]) + "\n}\n"


def long_kernel(count: int) -> str:
    return kernel("k", statements(count, random.Random(1)))


def many_barriers(count: int) -> str:
    choices = random.Random(1)
    body = ["local uint shared[2][64];"]
    for i in range(count):
        body += [*statements(8, choices), f"shared[{i % 2}][l] = {choices.choice(VARIABLES)};",
                 "barrier(CLK_LOCAL_MEM_FENCE);",
                 f"{choices.choice(VARIABLES)} += shared[{i % 2}][(l + {i + 1}) % 64];"]
    return kernel("k", body)


def many_kernels(count: int) -> str:
    choices = random.Random(1)
    return "".join(kernel(f"k{i or ''}", statements(30, choices)) for i in range(count))


def many_local_sizes(count: int) -> str:
    body = [f"local uint shared[{count}];", "shared[l] = v0;", "barrier(CLK_LOCAL_MEM_FENCE);",
            "v1 += shared[get_local_size(0) - 1 - l];", *statements(10, random.Random(1))]
    return f"//! sweep {count}\n" + kernel("k", body)


SOURCES: dict[str, Callable[[], str]] = {
    "1,000 statements": lambda: long_kernel(1000),
    "10,000 statements": lambda: long_kernel(10000),
    "10 barriers": lambda: many_barriers(10),
    "100 barriers": lambda: many_barriers(100),
    "200 kernels, of which one runs": lambda: many_kernels(200),
    "100 local sizes": lambda: many_local_sizes(100),
}


def measure(name: str, comparison: Comparison) -> list[Row]:
    path = comparison.drivers[0].folder.parent / "generated.cl"
    path.write_text(LAUNCH + SOURCES[name]())
    return [make_row("scaling", name, time_file(comparison, path, warm_rounds=0), lambda times: times.cold)]

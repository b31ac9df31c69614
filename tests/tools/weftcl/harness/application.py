"""A host program for the tests of capture and replay. Each function launches kernels that are named after it.

Usage: application.py FUNCTION...
"""

import os
import subprocess
import sys
import threading
import warnings
from pathlib import Path

import numpy as np
import pyopencl as cl

warnings.simplefilter("ignore")
[platform] = cl.get_platforms()
assert platform.name == "WeftCL"
context = cl.Context(platform.get_devices())
queue = cl.CommandQueue(context)
# PyOpenCL's own wrapper would add options, and keep binaries.
Program = cl._cl._Program

SPIRV = """
OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "spir/v"
OpDecorate %value SpecId 7
%void = OpTypeVoid
%int = OpTypeInt 32 0
%pointer = OpTypePointer CrossWorkgroup %int
%type = OpTypeFunction %void %pointer
%value = OpSpecConstant %int 1
%main = OpFunction %void None %type
%out = OpFunctionParameter %pointer
%start = OpLabel
OpStore %out %value
OpReturn
OpFunctionEnd
"""


def build(program, options=""):
    program = Program(context, program) if isinstance(program, str) else program
    program._build(options.encode(), None)
    return program


def numbers(count=8, dtype="int32"):
    return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.arange(count, dtype=dtype))


def launch(program, *arguments, sizes=((8,), None), on=queue, **options):
    [kernel] = program.all_kernels()
    for index, argument in enumerate(arguments):
        kernel.set_arg(index, argument)
    cl.enqueue_nd_range_kernel(on, kernel, *sizes, **options)


def adding(name, amount=1):
    return f"kernel void {name}(global int *data) {{ data[get_global_id(0)] += {amount}; }}"


def shared_numbers(count):
    array = cl.fsvm_empty(context, count, np.int64)
    array[:] = range(count)
    return array


def arguments():
    program = build("""
        typedef struct { char c; float f; } Pair;
        kernel void arguments(global float *out, constant int *in, global int *none, local int *tile, Pair pair,
                              short3 vector) {
            int id = get_local_id(0), at = get_global_id(0) + 8 * get_global_id(1);
            tile[id] = in[at];
            barrier(CLK_LOCAL_MEM_FENCE);
            out[at] = tile[get_local_size(0) - 1 - id] * pair.f + pair.c + vector.z + !none + SHIFT;
        }""", "-DSHIFT=3")
    pair, null = np.array([5, np.float32(0.5).view("int32")], "int32"), np.uintp(0)
    launch(program, numbers(32, "float32"), numbers(32), null, cl.LocalMemory(16), pair, np.arange(4, dtype="int16"),
           sizes=((8, 2), (4, 1)), global_work_offset=(0, 1))


def aliases():
    source = "kernel void NAME(global long *a, global long *b, global long *c) { a[17] = 99; c[-1] += b[1] + c[0]; }"
    whole = numbers(64, "int64")
    launch(build(source.replace("c[-1]", "c[1]"), "-DNAME=sub_buffers"), whole, whole[128:256], whole,
           sizes=((1,), None))
    array = shared_numbers(64)
    launch(build(source, "-DNAME=pointers"), cl.SVM(array), cl.SVM(array[16:]), cl.SVM(array[3:]), sizes=((1,), None))
    queue.finish()


def images():
    pixel = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
    padded = np.arange(3 * 8 * 4, dtype="float32")
    flat = cl.Image(context, cl.mem_flags.USE_HOST_PTR, pixel, (4, 3), (8 * 16,), padded)
    deep = cl.Image(context, cl.mem_flags.READ_WRITE, pixel, (4, 3, 2))
    sampler = cl.Sampler(context, True, cl.addressing_mode.MIRRORED_REPEAT, cl.filter_mode.LINEAR)
    launch(build("""kernel void images(read_only image2d_t in, sampler_t sampler, write_only image3d_t out) {
                        int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
                        write_imagef(out, at, read_imagef(in, sampler, convert_float2(at.xy) * 0.7f + at.z));
                    }""", "-cl-std=CL2.0"), flat, sampler, deep, sizes=((4, 3, 2), None))
    queue.finish()


def includes():
    files = {"tree/work/near.h": "#define A 1", "tree/up.h": "#define B 2", "tree/direct.h": "#define C 4",
             "tree/with space/far.h": '#include "deep/next.h"', "tree/with space/deep/next.h": "#define D 8"}
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    tree = Path("tree").resolve()
    os.chdir("tree/work")
    source = f'#include "near.h"\n#include "../up.h"\n#include "{tree}/direct.h"\n#include <far.h>\n'
    program = build(source + adding("includes", "A + B + C + D"), f'-I "{tree}/with space"')
    os.chdir("../..")
    subprocess.run(["rm", "-r", "tree"], check=True)
    launch(program, numbers())


def linked():
    def compiled(source, headers=()):
        program = Program(context, source)
        program.compile(b"-DSEVEN=7", None, list(headers))
        return program

    library = Program.link(context, [compiled("int seven(void) { return SEVEN; }")], b"-create-library", None)
    main = compiled('#include "seven.h"\n' + adding("linked", "seven()"),
                    [("seven.h", Program(context, "int seven(void);"))])
    launch(Program.link(context, [main, library], b"", None), numbers())


def spirv():
    module = subprocess.run(["spirv-as", "--target-env", "spv1.0", "-o", "-", "-"], input=SPIRV.encode(),
                            check=True, stdout=subprocess.PIPE).stdout
    program = cl._cl._create_program_with_il(context, module)
    program.set_specialization_constant(7, np.int32(42))
    launch(build(program), numbers(), sizes=((1,), None))


def stored_binary():
    """Keeps its binary in a file, as many applications do."""
    path = Path("stored.bin")
    if not path.exists():
        path.write_bytes(build(adding("stored_binary")).get_info(cl.program_info.BINARIES)[0])
    launch(build(Program(context, context.devices, [path.read_bytes()])), numbers())


def waiting():
    gate, data = cl.UserEvent(context), numbers()
    launch(build(adding("waiting")), data, wait_for=[gate])
    cl.enqueue_copy(cl.CommandQueue(context), data, np.full(8, 0x4c4c4c4c, "int32"))
    gate.set_status(cl.command_execution_status.COMPLETE)


def variables():
    program = build("global int n = 5; kernel void variables(global int *out) { *out = n++; }", "-cl-std=CL2.0")
    for _ in range(2):
        launch(program, numbers(), sizes=((1,), None))


def refused():
    pipe = cl.Pipe(context, cl.mem_flags.READ_WRITE, 4, 8, ())
    launch(build("kernel void piped(write_only pipe int p) {}", "-cl-std=CL2.0"), pipe)
    launch(build("kernel void nested(global int *global *lists) {}", "-cl-std=CL2.0"), numbers())
    launch(build(adding("system")), cl.SVM(system := np.zeros(8, "int32")))
    queue.finish()
    assert list(system) == [1] * 8


def stored_pointers():
    target, holder = shared_numbers(8), shared_numbers(8)
    holder[3] = target.ctypes.data
    launch(build(adding("in_svm", 0)), cl.SVM(holder))
    launch(build("kernel void in_value(ulong address) {}"), holder[3])
    own = np.zeros(8, "int64")
    own[1] = own[2:].ctypes.data
    launch(build(adding("in_itself", 0)), cl.Buffer(context, cl.mem_flags.USE_HOST_PTR, hostbuf=own))
    queue.finish()


def reals():
    """What it writes depends on a macro that the tests can change."""
    launch(build("""
        #ifndef ERROR
        #define ERROR 0
        #endif
        typedef float2 real;
        kernel void reals(global real *x, global int *n) {
            int i = get_global_id(0);
            x[i].y += i == 3 ? ERROR : 0;
            n[i] += ERROR > 1;
        }"""), numbers(16, "float32"), numbers())


def repeated():
    for _ in range(5):
        for name in "first", "second", "third":
            launch(build(adding(name)), numbers())
    launch(build(adding("first", 2)), numbers())


def threads():
    def work():
        own = cl.CommandQueue(context)
        for _ in range(5):
            launch(program, numbers(), on=own)
        own.finish()

    program = build(adding("threads"))
    workers = [threading.Thread(target=work) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()


def large():
    data, result = numbers(1 << 16), np.empty(8, "int32")
    launch(build(adding("large")), data)
    cl.enqueue_copy(queue, result, data)
    print(*result)


def crash():
    program = build("kernel void crash(global int *data, long far) {\n    data[far] = 1;\n}")
    launch(program, numbers(), np.int64(1 << 50))


for function in sys.argv[1:]:
    globals()[function]()
    queue.finish()

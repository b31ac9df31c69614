"""The table of the Khronos suites that the runner knows, with the options that make each one quick."""

from dataclasses import dataclass

STREAMS = "kernel_read_write/test_image_streams"
ALL_SHAPES = ("1D", "1Darray", "2D", "2Darray", "3D")


@dataclass(frozen=True)
class Suite:
    name: str
    program: str  # Below test_conformance/ in the build.
    options: str = ""
    quick_options: str = ""
    omitted_when_quick: str = ""  # A regular expression for the names of sub-tests.
    sub_tests: tuple[str, ...] = ()  # For a program whose --list does not show them.
    proof: str = ""  # For a program that skips in silence: a regular expression for what it prints when it does not.
    has_own_harness: bool = False  # Each sub-test is a folder of kernels, which comes in an archive.
    drops_first_argument: bool = False  # Given only one name, such a program runs all its sub-tests.


def conversion_names() -> tuple[str, ...]:
    integers = ["uchar", "char", "ushort", "short", "uint", "int", "ulong", "long"]
    types = integers + ["half", "float", "double"]
    targets = types + [f"{integer}_sat" for integer in integers]
    roundings = ["", "_rte", "_rtp", "_rtn", "_rtz"]
    return tuple(f"{target}{rounding}_{source}" for target in targets for rounding in roundings for source in types)


def plain(name: str, quick_options: str = "") -> Suite:
    return Suite(name, f"{name}/test_{name.lower()}", quick_options=quick_options)


def images(name: str, program: str, options: str = "", quick_options: str = "") -> Suite:
    return Suite(f"images_{name}", f"images/{program}", options, quick_options)


def extension(name: str) -> Suite:
    return Suite(name, f"extensions/{name}/test_{name}")


def sampled_reads(name: str, options: str, shapes: tuple[str, ...] = ("1Darray", "2D", "2Darray", "3D")) -> Suite:
    return Suite(f"images_streams_{name}", f"images/{STREAMS}", f"read {options}", sub_tests=shapes)


# "-w" is the suites' own quick mode, and "-[N]" thins its inputs further. The factors leave one buffer of inputs for
# each function, which still starts with the special values.
SUITES = [
    plain("computeinfo"),
    plain("api"),
    plain("basic"),
    plain("compiler"),
    plain("buffers"),
    Suite("allocations_single", "allocations/test_allocations", "single", "5%"),
    Suite("allocations_multiple", "allocations/test_allocations", "multiple", "5%"),
    plain("atomics"),
    # Each way to reach an atomic multiplies the kernels, so only two sub-tests try them all.
    plain("c11_atomics", "-internalIterations 100 -noGlobalVariables -noGenericAddressSpace"),
    Suite("c11_atomics_all_pointers", "c11_atomics/test_c11_atomics", quick_options="-internalIterations 100",
          sub_tests=("atomic_init", "atomic_load")),
    plain("events"),
    plain("profiling"),
    plain("printf"),
    plain("commonfns"),
    plain("geometrics"),
    plain("relationals"),
    plain("select"),
    plain("vectors", "-w"),
    # Each of the omitted tests has a twin whose name starts with quick_.
    Suite("integer_ops", "integer_ops/test_integer_ops", quick_options="-w",
          omitted_when_quick=r"u?(char|short|int|long)_(compare|logic|math|shift)"),
    Suite("conversions", "conversions/test_conversions", quick_options="-w -[512]", sub_tests=conversion_names(),
          proof=r"\t(Wimp pass|passed)"),
    plain("contractions"),
    plain("half", "-w -[4096]"),
    Suite("math_brute_force", "math_brute_force/test_bruteforce", quick_options="-w -[1024]"),
    images("info", "clGetInfo/test_cl_get_info", quick_options="small_images"),
    images("methods", "kernel_image_methods/test_kernel_image_methods"),
    # Checking every format with every sampler in every shape takes the suite an hour. These cover each pair of them.
    images("streams", STREAMS, quick_options="write read_write"),
    sampled_reads("1d", "", ("1D",)),
    sampled_reads("linear", "CL_FILTER_LINEAR UNNORMALIZED CL_ADDRESS_CLAMP", ("1Darray",)),
    sampled_reads("unorm", "CL_BGRA CL_UNORM_INT8"),
    sampled_reads("float", "CL_R CL_FLOAT"),
    sampled_reads("integer", "CL_RG CL_SIGNED_INT16"),
    images("samplerless", "samplerlessReads/test_samplerless_reads"),
    images("copy", "clCopyImage/test_cl_copy_images", quick_options="small_images"),
    images("fill", "clFillImage/test_cl_fill_images", quick_options="small_images"),
    images("read_write", "clReadWriteImage/test_cl_read_write_images", quick_options="small_images"),
    Suite("images_mipmap_writes", f"images/{STREAMS}", "test_mipmaps write", "CL_RG", sub_tests=ALL_SHAPES),
    sampled_reads("mipmap_unorm", "test_mipmaps CL_BGRA CL_UNORM_INT8 CL_ADDRESS_REPEAT", ALL_SHAPES),
    sampled_reads("mipmap_float", "test_mipmaps CL_R CL_FLOAT CL_ADDRESS_CLAMP", ALL_SHAPES),
    sampled_reads("mipmap_integer", "test_mipmaps CL_RG CL_SIGNED_INT16 CL_ADDRESS_MIRRORED_REPEAT", ALL_SHAPES),
    images("mipmap_copy", "clCopyImage/test_cl_copy_images", "test_mipmaps", "CL_UNORM_INT8"),
    images("mipmap_read_write", "clReadWriteImage/test_cl_read_write_images", "test_mipmaps", "CL_UNORM_INT8"),
    plain("thread_dimensions", "-n 64 -b 4194304"),
    Suite("thread_dimensions_large", "thread_dimensions/test_thread_dimensions",
          sub_tests=("quick_1d_explicit_local", "quick_1d_implicit_local", "quick_2d_explicit_local")),
    plain("mem_host_flags"),
    plain("device_partition"),
    plain("device_timer"),
    Suite("multiple_device_context", "multiple_device_context/test_multiples"),
    plain("SVM"),
    plain("spirv_new"),
    Suite("spir", "spir/test_spir", has_own_harness=True),
    extension("cl_ext_cxx_for_opencl"),
    extension("cl_ext_buffer_device_address"),
    extension("cl_khr_command_buffer"),
    Suite("cl_khr_command_buffer_mutable_dispatch",
          "extensions/cl_khr_command_buffer/cl_khr_command_buffer_mutable_dispatch/test_cl_khr_mutable_dispatch"),
    plain("generic_address_space"),
    Suite("non_uniform_work_group", "non_uniform_work_group/test_non_uniform_work_group", drops_first_argument=True),
    plain("pipes"),
    plain("device_execution"),
    plain("workgroups"),
    plain("subgroups"),
    Suite("kernel_clock", "extensions/cl_khr_kernel_clock/test_cl_khr_kernel_clock"),
]

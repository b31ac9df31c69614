// The one table of what WeftCL offers. The device's strings and versioned lists, Clang's macros and, through
// tools/describe-features.py, docs/features.md all come from it. Each row is X(name, major, minor, patch, what it
// gives). Stringify `name` directly: the OpenCL headers define some as macros.
#pragma once

// Extensions of the API alone, for which Clang defines no macro.
#define WEFT_PLATFORM_EXTENSIONS(X)                                                                                    \
    X(cl_khr_icd, 1, 0, 0, "Loading through an ICD loader")                                                            \
    X(cl_khr_extended_versioning, 1, 0, 0, "Versions as numbers, and extensions with their versions")                  \
    X(cl_khr_create_command_queue, 1, 0, 0, "Queue properties for OpenCL 1.2 programs")

// Extensions that a kernel can see.
#define WEFT_LANGUAGE_EXTENSIONS(X)                                                                                    \
    X(cl_khr_byte_addressable_store, 1, 0, 0, "Stores of 8 and 16 bits")                                               \
    X(cl_khr_global_int32_base_atomics, 1, 0, 0, "`atom_add` and the like, in global memory")                          \
    X(cl_khr_global_int32_extended_atomics, 1, 0, 0, "`atom_min` and the like, in global memory")                      \
    X(cl_khr_local_int32_base_atomics, 1, 0, 0, "`atom_add` and the like, in local memory")                            \
    X(cl_khr_local_int32_extended_atomics, 1, 0, 0, "`atom_min` and the like, in local memory")                        \
    X(cl_khr_int64_base_atomics, 1, 0, 0, "`atom_add` and the like, on 64 bits")                                       \
    X(cl_khr_int64_extended_atomics, 1, 0, 0, "`atom_min` and the like, on 64 bits")                                   \
    X(cl_khr_fp16, 1, 0, 0, "Half precision")                                                                          \
    X(cl_khr_fp64, 1, 0, 0, "Double precision")                                                                        \
    X(cl_khr_3d_image_writes, 1, 0, 0, "Writes to 3D images")                                                          \
    X(cl_khr_depth_images, 1, 0, 0, "Depth images")                                                                    \
    X(cl_khr_image2d_from_buffer, 1, 0, 0, "A 2D image over a buffer")                                                 \
    X(cl_khr_srgb_image_writes, 1, 0, 0, "Writes to sRGB images")                                                      \
    X(cl_khr_mipmap_image, 1, 0, 0, "Images with levels of detail")                                                    \
    X(cl_khr_mipmap_image_writes, 1, 0, 0, "Writes to a level")                                                        \
    X(cl_khr_subgroups, 1, 0, 0, "Sub-groups, with barriers, reductions and scans")

// The optional features of OpenCL C 3.0.
#define WEFT_LANGUAGE_FEATURES(X)                                                                                      \
    X(__opencl_c_3d_image_writes, 3, 0, 0, "Writes to 3D images")                                                      \
    X(__opencl_c_atomic_order_acq_rel, 3, 0, 0, "Acquire and release orders")                                          \
    X(__opencl_c_atomic_order_seq_cst, 3, 0, 0, "Sequential consistency")                                              \
    X(__opencl_c_atomic_scope_device, 3, 0, 0, "Atomics between work-groups")                                          \
    X(__opencl_c_atomic_scope_all_devices, 3, 0, 0, "Atomics between kernels and the host")                            \
    X(__opencl_c_fp64, 3, 0, 0, "Double precision")                                                                    \
    X(__opencl_c_generic_address_space, 3, 0, 0, "Generic pointers")                                                   \
    X(__opencl_c_images, 3, 0, 0, "Images and samplers")                                                               \
    X(__opencl_c_int64, 3, 0, 0, "`long` and `ulong`")                                                                 \
    X(__opencl_c_program_scope_global_variables, 3, 0, 0, "Global variables")                                          \
    X(__opencl_c_read_write_images, 3, 0, 0, "`read_write` images")                                                    \
    X(__opencl_c_subgroups, 3, 0, 0, "Sub-groups")                                                                     \
    X(__opencl_c_work_group_collective_functions, 3, 0, 0, "Reductions and scans over a work-group")

// OpenCL C 2.0 source builds too, but listing it would promise pipes and device-side enqueue.
#define WEFT_LANGUAGE_VERSIONS(X)                                                                                      \
    X(OpenCL C, 1, 0, 0)                                                                                               \
    X(OpenCL C, 1, 1, 0)                                                                                               \
    X(OpenCL C, 1, 2, 0)                                                                                               \
    X(OpenCL C, 3, 0, 0)

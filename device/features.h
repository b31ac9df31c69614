// The one table of what WeftCL offers. The device's strings and versioned lists, and Clang's macros, all come from it.
// Each row is X(name, major, minor, patch). Stringify `name` directly: the OpenCL headers define some as macros.
#pragma once

// Extensions of the API alone. Clang defines no macro for them.
#define WEFT_PLATFORM_EXTENSIONS(X)                                                                                    \
    X(cl_khr_icd, 1, 0, 0)                                                                                             \
    X(cl_khr_extended_versioning, 1, 0, 0)                                                                             \
    X(cl_khr_create_command_queue, 1, 0, 0)

// Extensions that a kernel can see.
#define WEFT_LANGUAGE_EXTENSIONS(X)                                                                                    \
    X(cl_khr_byte_addressable_store, 1, 0, 0)                                                                          \
    X(cl_khr_global_int32_base_atomics, 1, 0, 0)                                                                       \
    X(cl_khr_global_int32_extended_atomics, 1, 0, 0)                                                                   \
    X(cl_khr_local_int32_base_atomics, 1, 0, 0)                                                                        \
    X(cl_khr_local_int32_extended_atomics, 1, 0, 0)                                                                    \
    X(cl_khr_int64_base_atomics, 1, 0, 0)                                                                              \
    X(cl_khr_int64_extended_atomics, 1, 0, 0)                                                                          \
    X(cl_khr_fp64, 1, 0, 0)                                                                                            \
    X(cl_khr_3d_image_writes, 1, 0, 0)                                                                                 \
    X(cl_khr_depth_images, 1, 0, 0)                                                                                    \
    X(cl_khr_image2d_from_buffer, 1, 0, 0)                                                                             \
    X(cl_khr_subgroups, 1, 0, 0)

// The optional features of OpenCL C 3.0.
#define WEFT_LANGUAGE_FEATURES(X)                                                                                      \
    X(__opencl_c_3d_image_writes, 3, 0, 0)                                                                             \
    X(__opencl_c_atomic_order_acq_rel, 3, 0, 0)                                                                        \
    X(__opencl_c_atomic_order_seq_cst, 3, 0, 0)                                                                        \
    X(__opencl_c_atomic_scope_device, 3, 0, 0)                                                                         \
    X(__opencl_c_atomic_scope_all_devices, 3, 0, 0)                                                                    \
    X(__opencl_c_fp64, 3, 0, 0)                                                                                        \
    X(__opencl_c_generic_address_space, 3, 0, 0)                                                                       \
    X(__opencl_c_images, 3, 0, 0)                                                                                      \
    X(__opencl_c_int64, 3, 0, 0)                                                                                       \
    X(__opencl_c_program_scope_global_variables, 3, 0, 0)                                                              \
    X(__opencl_c_read_write_images, 3, 0, 0)                                                                           \
    X(__opencl_c_subgroups, 3, 0, 0)                                                                                   \
    X(__opencl_c_work_group_collective_functions, 3, 0, 0)

// OpenCL C 2.0 source builds too, but listing it would promise pipes and device-side enqueue.
#define WEFT_LANGUAGE_VERSIONS(X)                                                                                      \
    X(OpenCL C, 1, 0, 0)                                                                                               \
    X(OpenCL C, 1, 1, 0)                                                                                               \
    X(OpenCL C, 1, 2, 0)                                                                                               \
    X(OpenCL C, 3, 0, 0)

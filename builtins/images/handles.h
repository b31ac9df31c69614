// What lies behind OpenCL C's opaque types. These calls vanish when the library is packed.
#pragma once

#include "builtins/overloads.h"
#include "contracts/kernel_abi.h"

#define DECLARE_IMAGE_HANDLE(type)                                                                                     \
    CONST_OVERLOAD const global WeftImage *__weft_handle(read_only type image);                                        \
    CONST_OVERLOAD const global WeftImage *__weft_handle(write_only type image);                                       \
    CONST_OVERLOAD const global WeftImage *__weft_handle(read_write type image);
DECLARE_IMAGE_HANDLE(image1d_t)
DECLARE_IMAGE_HANDLE(image1d_buffer_t)
DECLARE_IMAGE_HANDLE(image1d_array_t)
DECLARE_IMAGE_HANDLE(image2d_t)
DECLARE_IMAGE_HANDLE(image2d_array_t)
DECLARE_IMAGE_HANDLE(image2d_depth_t)
DECLARE_IMAGE_HANDLE(image2d_array_depth_t)
DECLARE_IMAGE_HANDLE(image3d_t)

// A sampler's bits.
CONST_OVERLOAD uint __weft_handle(sampler_t sampler);

// Declares __weft_handle, which gives what an opaque image or sampler holds: a pointer to the image's descriptor, or
// the sampler's bits. OpenCL C has no cast for that, so pack/unit.c replaces each call with one.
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

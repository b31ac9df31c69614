// Image formats as the driver needs them: which are supported, how large a pixel is, and how to encode the colour for
// clEnqueueFillImage. Kernels have their own code for pixels, in builtins/images/.
#pragma once

#include "contracts/image_formats.h"

#include <CL/cl.h>

#include <stdbool.h>

extern const cl_image_format pixel_formats[];
extern const size_t pixel_format_count;

// Whether OpenCL defines the format, supported or not.
bool pixel_format_is_defined(cl_image_format format);
bool pixel_format_is_supported(cl_image_format format, cl_mem_object_type image_type);

// These two need a supported format.
size_t pixel_size(cl_image_format format);
// `colour` is four floats, ints or uints, as the format's type decides; for depth it is one float.
void pixel_pack(cl_image_format format, const void *colour, unsigned char pixel[WEFT_LARGEST_PIXEL]);

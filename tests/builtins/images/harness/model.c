// Decodes, encodes and samples pixels by the specification's formulas, in double precision. It shares no table with the
// driver, so that a mistake in one of those shows.
#include "tests/builtins/images/harness/model.h"

#include <CL/cl_half.h>
#include <math.h>

const Shape shapes[8] = {
    {"image2d_t", "xy", CL_MEM_OBJECT_IMAGE2D, .rows = true},
    {"image1d_t", "x", CL_MEM_OBJECT_IMAGE1D, .rows = false},
    {"image1d_buffer_t", "x", CL_MEM_OBJECT_IMAGE1D_BUFFER, .rows = false},
    {"image1d_array_t", "xz", CL_MEM_OBJECT_IMAGE1D_ARRAY, .layers = true},
    {"image2d_array_t", "xyzw", CL_MEM_OBJECT_IMAGE2D_ARRAY, .rows = true, .layers = true},
    {"image3d_t", "xyzw", CL_MEM_OBJECT_IMAGE3D, .rows = true, .slices = true},
    {"image2d_depth_t", "xy", CL_MEM_OBJECT_IMAGE2D, .rows = true, .depth = true},
    {"image2d_array_depth_t", "xyzw", CL_MEM_OBJECT_IMAGE2D_ARRAY, .rows = true, .layers = true, .depth = true},
};
const Shape *const shape_2d = &shapes[0];

static const char components[] = "rgba";

static const char *stored_channels(cl_image_format format) {
    switch (format.image_channel_order) {
    case CL_R:
    case CL_DEPTH:
    case CL_LUMINANCE:
    case CL_INTENSITY: return "r";
    case CL_A: return "a";
    case CL_RG: return "rg";
    case CL_RA: return "ra";
    case CL_RGB: return "rgb";
    case CL_RGBA:
    case CL_sRGBA: return "rgba";
    case CL_BGRA:
    case CL_sBGRA: return "bgra";
    case CL_ARGB: return "argb";
    case CL_ABGR: return "abgr";
    default: FAIL("the model lacks channel order %#x", format.image_channel_order);
    }
}

// The bits of a pixel that hold one channel.
typedef struct {
    int first, count;
} Field;

static Field field(cl_image_format format, int channel) {
    switch (format.image_channel_data_type) {
    case CL_UNORM_SHORT_565: return (Field[4]){{11, 5}, {5, 6}, {0, 5}}[channel];
    case CL_UNORM_SHORT_555: return (Field[4]){{10, 5}, {5, 5}, {0, 5}}[channel];
    case CL_UNORM_INT_101010: return (Field[4]){{20, 10}, {10, 10}, {0, 10}}[channel];
    case CL_UNORM_INT_101010_2: return (Field[4]){{22, 10}, {12, 10}, {2, 10}, {0, 2}}[channel];
    case CL_UNORM_INT8:
    case CL_SNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8: return (Field){8 * channel, 8};
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT: return (Field){32 * channel, 32};
    default: return (Field){16 * channel, 16};
    }
}

size_t pixel_size(cl_image_format format) {
    size_t bits = 0;
    for (int channel = 0; stored_channels(format)[channel]; channel++) bits += field(format, channel).count;
    return (bits + 7) / 8;
}

ColourKind colour_kind(cl_image_format format) {
    cl_channel_type type = format.image_channel_data_type;
    if (type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32) return SIGNED_INTEGERS;
    return type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32 ? UNSIGNED_INTEGERS : REALS;
}

bool is_srgb(cl_image_format format) {
    return format.image_channel_order == CL_sRGBA || format.image_channel_order == CL_sBGRA;
}

static bool is_snorm(cl_image_format format) {
    return format.image_channel_data_type == CL_SNORM_INT8 || format.image_channel_data_type == CL_SNORM_INT16;
}

double srgb_to_linear(double c) { return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4); }
double linear_to_srgb(double c) { return c < 0.0031308 ? c * 12.92 : 1.055 * pow(c, 1 / 2.4) - 0.055; }

typedef union {
    uint32_t bits;
    float value;
} Float;

static double decode(cl_image_format format, uint32_t bits, int count) {
    double range = ldexp(1, count);
    double with_sign = bits < range / 2 ? bits : bits - range;
    if (format.image_channel_data_type == CL_FLOAT) return (Float){.bits = bits}.value;
    if (format.image_channel_data_type == CL_HALF_FLOAT) return cl_half_to_float(bits);
    if (colour_kind(format) != REALS) return colour_kind(format) == SIGNED_INTEGERS ? with_sign : bits;
    return is_snorm(format) ? fmax(-1, with_sign / (range / 2 - 1)) : bits / (range - 1);
}

static uint32_t encode(cl_image_format format, double value, int count) {
    if (format.image_channel_data_type == CL_FLOAT) return (Float){.value = (float)value}.bits;
    if (format.image_channel_data_type == CL_HALF_FLOAT) return cl_half_from_float((float)value, CL_HALF_RTE);
    double range = ldexp(1, count);
    double lowest = is_snorm(format) || colour_kind(format) == SIGNED_INTEGERS ? -range / 2 : 0;
    double highest = lowest + range - 1;
    if (colour_kind(format) == REALS) value = isnan(value) ? 0 : rintf((float)value * (float)highest);
    return (int64_t)fmin(fmax(value, lowest), highest) & ((int64_t)range - 1);
}

unsigned char *pixel_address(const Image *image, const int at[3]) {
    unsigned char *pixel = image->pixels;
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] < 0 || at[axis] >= image->extent[axis]) return NULL;
        pixel += at[axis] * image->pitch[axis];
    }
    return pixel;
}

Colour model_read(const Image *image, const int at[3]) {
    unsigned __int128 bits = 0;
    const unsigned char *pixel = pixel_address(image, at);
    if (pixel) memcpy(&bits, pixel, image->pitch[0]);
    Colour colour = {{0, 0, 0, 1}};
    const char *stored = stored_channels(image->format);
    for (int channel = 0; stored[channel]; channel++) {
        Field place = field(image->format, channel);
        double value = decode(image->format, (bits >> place.first) & ((1ull << place.count) - 1), place.count);
        if (is_srgb(image->format) && stored[channel] != 'a') value = srgb_to_linear(value);
        colour.c[strchr(components, stored[channel]) - components] = value;
    }
    cl_channel_order order = image->format.image_channel_order;
    if (order == CL_LUMINANCE || order == CL_INTENSITY) colour.c[1] = colour.c[2] = colour.c[0];
    if (order == CL_INTENSITY) colour.c[3] = colour.c[0];
    return colour;
}

void model_write(const Image *image, const int at[3], Colour colour) {
    unsigned __int128 bits = 0;
    const char *stored = stored_channels(image->format);
    for (int channel = 0; stored[channel]; channel++) {
        Field place = field(image->format, channel);
        double value = colour.c[strchr(components, stored[channel]) - components];
        if (is_srgb(image->format) && stored[channel] != 'a') value = linear_to_srgb(value);
        bits |= (unsigned __int128)encode(image->format, value, place.count) << place.first;
    }
    unsigned char *pixel = pixel_address(image, at);
    if (pixel) memcpy(pixel, &bits, image->pitch[0]);
}

// The two indices along one axis that a sample blends, and the weight of the second.
typedef struct {
    int index[2];
    double weight;
} Taps;

static int address(double index, int extent, cl_addressing_mode mode) {
    if (mode == CL_ADDRESS_REPEAT) return ((int)index + extent) % extent;
    if (mode == CL_ADDRESS_CLAMP) return (int)fmin(fmax(index, -1), extent);
    return (int)fmin(fmax(index, 0), extent - 1);
}

static Taps taps(float s, int extent, Sampler sampler) {
    if (sampler.addressing == CL_ADDRESS_REPEAT) s -= floorf(s);
    if (sampler.addressing == CL_ADDRESS_MIRRORED_REPEAT) s = fabsf(s - 2 * rintf(0.5f * s));
    float u = sampler.normalised ? s * (float)extent : s;
    if (sampler.filter == CL_FILTER_NEAREST) return (Taps){{address(floorf(u), extent, sampler.addressing)}, 0};
    u -= 0.5f;
    double low = floorf(u);
    return (Taps){{address(low, extent, sampler.addressing), address(low + 1, extent, sampler.addressing)}, u - low};
}

Colour model_sample(const Image *image, Sampler sampler, const float at[3]) {
    Taps axes[3] = {taps(at[0], image->extent[0], sampler)};
    if (image->shape->rows) axes[1] = taps(at[1], image->extent[1], sampler);
    if (image->shape->slices) axes[2] = taps(at[2], image->extent[2], sampler);
    if (image->shape->layers) axes[2].index[0] = address(rintf(at[2]), image->extent[2], CL_ADDRESS_CLAMP_TO_EDGE);
    Colour sum = {{0}};
    for (int corner = 0; corner < 8; corner++) {
        int index[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            int side = corner >> axis & 1;
            index[axis] = axes[axis].index[side];
            weight *= side ? axes[axis].weight : 1 - axes[axis].weight;
        }
        if (weight == 0) continue;
        Colour colour = model_read(image, index);
        for (int i = 0; i < 4; i++) sum.c[i] += weight * colour.c[i];
    }
    return sum;
}

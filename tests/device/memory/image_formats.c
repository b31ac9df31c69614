// Tests which image formats the device supports, and the bytes that clEnqueueFillImage stores for a colour in each.
#include "tests/harness/test.h"

#include <fenv.h>
#include <math.h>

static const cl_image_desc one_pixel = {CL_MEM_OBJECT_IMAGE2D, 1, .image_height = 1};

typedef struct Packing {
    cl_image_format format;
    union {
        cl_float reals[4];
        cl_int integers[4];
    } colour;
    uint64_t pixel;
} Packing;

static const Packing packings[] = {
    {{CL_RGBA, CL_UNORM_INT8}, {{-1, 0.5f, 2, NAN}}, 0x00ff8000},
    {{CL_BGRA, CL_UNORM_INT8}, {{0.2f, 0.4f, 0.6f, 0.8f}}, 0xcc336699},
    {{CL_ARGB, CL_UNORM_INT8}, {{0.2f, 0.4f, 0.6f, 0.8f}}, 0x996633cc},
    {{CL_ABGR, CL_UNORM_INT8}, {{0.2f, 0.4f, 0.6f, 0.8f}}, 0x336699cc},
    {{CL_sRGBA, CL_UNORM_INT8}, {{0.5f, 0.001f, 9, 0.5f}}, 0x80ff03bc},
    {{CL_sBGRA, CL_UNORM_INT8}, {{0.5f, NAN, -1, 1}}, 0xffbc0000},
    {{CL_RGBA, CL_SNORM_INT8}, {{-2, -0.5f, 1, NAN}}, 0x007fc081},
    {{CL_RA, CL_SNORM_INT16}, {{-1, 0, 0, 0.5f}}, 0x40008001},
    {{CL_A, CL_UNORM_INT16}, {{1, 1, 1, 0.25f}}, 0x4000},
    {{CL_DEPTH, CL_UNORM_INT16}, {{0.25f}}, 0x4000},
    {{CL_LUMINANCE, CL_FLOAT}, {{-2, 1, 1, 1}}, 0xc0000000},
    {{CL_RGBA, CL_HALF_FLOAT}, {{1, 1e9f, 0x1p-24f, -0x1.006p0f}}, 0xbc0200017c003c00},
    {{CL_RGB, CL_UNORM_SHORT_565}, {{1, 0.5f, 0, 1}}, 0xfc00},
    {{CL_RGB, CL_UNORM_SHORT_555}, {{1, 0, 0.5f, 1}}, 0x7c10},
    {{CL_RGB, CL_UNORM_INT_101010}, {{1, 0, 0.5f, 1}}, 0x3ff00200},
    {{CL_RGBA, CL_UNORM_INT_101010_2}, {{1, 0, 0.5f, 1}}, 0xffc00803},
    {{CL_RGBA, CL_SIGNED_INT8}, {.integers = {-300, -1, 5, 300}}, 0x7f05ff80},
    {{CL_RG, CL_SIGNED_INT32}, {.integers = {INT32_MIN, INT32_MAX}}, 0x7fffffff80000000},
    {{CL_RG, CL_UNSIGNED_INT16}, {.integers = {-1, 7}}, 0x0007ffff},
};

static void check_packings(void) {
    for (size_t i = 0; i < COUNT(packings); i++) {
        uint64_t pixel = 0;
        cl_mem image = NEW(clCreateImage, context, CL_MEM_USE_HOST_PTR, &packings[i].format, &one_pixel, &pixel);
        OK(clEnqueueFillImage(queue, image, &packings[i].colour, (size_t[3]){0}, (size_t[]){1, 1, 1}, 0, NULL, NULL));
        OK(clFinish(queue));
        CHECK(pixel == packings[i].pixel, "row %zu packs to %#lx, not %#lx", i, pixel, packings[i].pixel);
        OK(clReleaseMemObject(image));
    }
}

TEST(colours_are_converted_and_saturated) { check_packings(); }

PROCESS_TEST(the_hosts_floating_point_mode_plays_no_part) {
    start_opencl();
    fesetround(FE_DOWNWARD);
    feclearexcept(FE_ALL_EXCEPT);
    check_packings();
    assert_int_equal(fegetround(), FE_DOWNWARD);
    assert_int_equal(fetestexcept(FE_ALL_EXCEPT), 0);
}

TEST(a_depth_colour_is_a_single_float) {
    float *depth = guarded_memory(sizeof *depth), pixel = 0;
    *depth = 0.75f;
    cl_mem image =
        NEW(clCreateImage, context, CL_MEM_USE_HOST_PTR, &(cl_image_format){CL_DEPTH, CL_FLOAT}, &one_pixel, &pixel);
    OK(clEnqueueFillImage(queue, image, depth, (size_t[3]){0}, (size_t[]){1, 1, 1}, 0, NULL, NULL));
    OK(clFinish(queue));
    assert_true(pixel == 0.75f);
    OK(clReleaseMemObject(image));
    free_guarded_memory(depth, sizeof *depth);
}

static void check_list(cl_mem_object_type type) {
    cl_image_format listed[256];
    cl_uint count, created = 0;
    OK(clGetSupportedImageFormats(context, CL_MEM_KERNEL_READ_AND_WRITE, type, COUNT(listed), listed, &count));
    cl_image_desc description = {type, 1, 1, 1, .image_array_size = 1};
    for (cl_channel_order order = CL_R - 1; order <= CL_ABGR + 1; order++)
        for (cl_channel_type channel = CL_SNORM_INT8 - 1; channel <= CL_UNORM_INT_101010_2 + 1; channel++) {
            cl_image_format format = {order, channel};
            cl_mem image = clCreateImage(context, 0, &format, &description, NULL, NULL);
            if (!image) continue;
            assert_non_null(memmem(listed, count * sizeof format, &format, sizeof format));
            OK(clReleaseMemObject(image));
            created++;
        }
    assert_int_equal(created, count);
    assert_int_equal(count, type == CL_MEM_OBJECT_IMAGE2D ? 92 : 90);
}

TEST(exactly_the_listed_formats_can_be_created) {
    check_list(CL_MEM_OBJECT_IMAGE2D);
    check_list(CL_MEM_OBJECT_IMAGE3D);
    EXPECT_REFUSED(CL_IMAGE_FORMAT_NOT_SUPPORTED, clCreateImage, context, 0, &(cl_image_format){CL_sRGBA, CL_FLOAT},
                   &one_pixel, NULL);
    EXPECT_REFUSED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, clCreateImage, context, 0,
                   &(cl_image_format){CL_R, CL_UNORM_SHORT_565}, &one_pixel, NULL);
    EXPECT_REFUSED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, clCreateImage, context, 0, NULL, &one_pixel, NULL);
    EXPECT(clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_BUFFER, 0, NULL, NULL), CL_INVALID_VALUE);
}

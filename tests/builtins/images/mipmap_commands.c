// Tests the host's side of cl_khr_mipmap_image: creating mipmapped images and their samplers, and the commands that
// name a level.
#include "tests/builtins/images/harness/fixture.h"

#include <float.h>

static const cl_image_format bytes = {CL_RGBA, CL_UNSIGNED_INT8};

#define FOR_EACH_SHAPE(shape)                                                                                          \
    for (const Shape *shape = shapes; shape < shapes + COUNT(shapes); shape++)                                         \
        if (may_have_levels(shape))

TEST(levels_lie_apart_and_are_counted) {
    FOR_EACH_SHAPE(shape) {
        Pyramid pyramid = make_pyramid(shape, bytes);
        expect_pyramid(&pyramid);
        size_t size = 0;
        for (int n = 0; n < LEVELS; n++) size += pyramid.level[n].size;
        cl_mem image = pyramid.level[0].memory;
        assert_int_equal(INFO(size_t, clGetMemObjectInfo, image, CL_MEM_SIZE), size);
        assert_int_equal(INFO(cl_uint, clGetImageInfo, image, CL_IMAGE_NUM_MIP_LEVELS), LEVELS);
        assert_int_equal(INFO(size_t, clGetImageInfo, image, CL_IMAGE_WIDTH), 37);
        release_pyramid(&pyramid);
    }
}

TEST(fills_and_copies_name_a_level) {
    FOR_EACH_SHAPE(shape) {
        Pyramid pyramid = make_pyramid(shape, bytes);
        Image *level = pyramid.level;
        cl_mem image = level->memory, buffer = make_buffer(level[1].size, NULL);
        Region at[LEVELS];
        for (int n = 0; n < LEVELS; n++) at[n] = region_of_level(&pyramid, n);

        OK(clEnqueueFillImage(queue, image, (cl_uint[]){7, 7, 7, 7}, at[2].origin, at[2].region, 0, NULL, NULL));
        memset(level[2].pixels, 7, level[2].size);
        OK(clEnqueueCopyImageToBuffer(queue, image, buffer, at[1].origin, at[1].region, 0, 0, NULL, NULL));
        OK(clEnqueueCopyBufferToImage(queue, buffer, image, 4, at[3].origin, at[3].region, 0, NULL, NULL));
        memcpy(level[3].pixels, level[1].pixels + 4, level[3].size);
        at[0].origin[0] = 9;
        OK(clEnqueueCopyImage(queue, image, image, at[0].origin, at[4].origin, (size_t[]){2, 1, 1}, 0, NULL, NULL));
        memcpy(level[4].pixels, level[0].pixels + 9 * 4, 2 * 4);

        expect_pyramid(&pyramid);
        OK(clReleaseMemObject(buffer));
        release_pyramid(&pyramid);
    }
}

TEST(a_mapping_has_its_levels_pitches) {
    FOR_EACH_SHAPE(shape) {
        Pyramid pyramid = make_pyramid(shape, bytes);
        const Image *level = &pyramid.level[1];
        Region whole = region_of_level(&pyramid, 1);
        size_t row_pitch, slice_pitch;
        void *pixels = NEW(clEnqueueMapImage, queue, level->memory, CL_TRUE, CL_MAP_READ, whole.origin, whole.region,
                           &row_pitch, &slice_pitch, 0, NULL, NULL);
        assert_int_equal(row_pitch, level->pitch[1]);
        assert_int_equal(slice_pitch, shape->slices || shape->layers ? level->pitch[2] : 0);
        assert_memory_equal(pixels, level->pixels, level->size);
        OK(clEnqueueUnmapMemObject(queue, level->memory, pixels, 0, NULL, NULL));
        release_pyramid(&pyramid);
    }
}

TEST(commands_refuse_what_a_level_lacks) {
    FOR_EACH_SHAPE(shape) {
        Pyramid pyramid = make_pyramid(shape, bytes);
        cl_mem image = pyramid.level[0].memory;
        Region last = region_of_level(&pyramid, LEVELS - 1), larger = region_of_level(&pyramid, LEVELS - 2);
        cl_uint colour[4] = {0};
        EXPECT(clEnqueueFillImage(queue, image, colour, last.origin, larger.region, 0, NULL, NULL), CL_INVALID_VALUE);
        EXPECT(clEnqueueCopyImage(queue, image, image, last.origin, last.origin, last.region, 0, NULL, NULL),
               CL_MEM_COPY_OVERLAP);
        for (int i = 0; i < 4; i++) last.origin[i] += last.origin[i] != 0;
        EXPECT(clEnqueueFillImage(queue, image, colour, last.origin, last.region, 0, NULL, NULL), CL_INVALID_MIP_LEVEL);
        release_pyramid(&pyramid);
    }
}

TEST(one_level_is_a_plain_image) {
    cl_uint pixels[8] = {1, 2, 3, 4, 5, 6, 7, 8}, got[8];
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE3D, 2, 2, 2, .num_mip_levels = 1};
    cl_mem image = NEW(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &bytes, &description, pixels);
    assert_int_equal(INFO(cl_uint, clGetImageInfo, image, CL_IMAGE_NUM_MIP_LEVELS), 1);
    size_t *origin = guarded_memory(3 * sizeof *origin);
    OK(clEnqueueReadImage(queue, image, CL_TRUE, origin, (size_t[]){2, 2, 2}, 0, 0, got, 0, NULL, NULL));
    assert_memory_equal(got, pixels, sizeof pixels);
    free_guarded_memory(origin, 3 * sizeof *origin);
    OK(clReleaseMemObject(image));
}

TEST(a_view_shares_every_level) {
    Pyramid pyramid = make_pyramid(shape_2d, usual_format(shape_2d)), view = pyramid;
    cl_image_format srgb = {CL_sRGBA, CL_UNORM_INT8};
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, 37, 11, .mem_object = pyramid.level[0].memory};
    EXPECT_REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, clCreateImage, context, 0, &srgb, &description, NULL);
    description.num_mip_levels = LEVELS;
    cl_mem image = NEW(clCreateImage, context, 0, &srgb, &description, NULL);
    for (int n = 0; n < LEVELS; n++) view.level[n].memory = image;
    expect_pyramid(&view);
    OK(clReleaseMemObject(image));
    release_pyramid(&pyramid);
}

TEST(creation_refuses_levels_where_there_can_be_none) {
    cl_uint pixels[32] = {0};
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, 4, 4, .num_mip_levels = 2};
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateImage, context, CL_MEM_USE_HOST_PTR, &bytes, &description, pixels);
    EXPECT_REFUSED(CL_INVALID_VALUE, clCreateImage, context, CL_MEM_COPY_HOST_PTR, &bytes, &description, pixels);
    cl_image_format depth = {CL_DEPTH, CL_FLOAT};
    EXPECT_REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, clCreateImage, context, 0, &depth, &description, NULL);
    description.num_mip_levels = 16;
    EXPECT_REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, clCreateImage, context, 0, &bytes, &description, NULL);
    description =
        (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, 4, .num_mip_levels = 2, .buffer = make_buffer(128, NULL)};
    EXPECT_REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, clCreateImage, context, 0, &bytes, &description, NULL);
    OK(clReleaseMemObject(description.buffer));
}

static void expect_sampler(const cl_sampler_properties *properties, cl_filter_mode filter, float least, float most) {
    cl_sampler sampler = NEW(clCreateSamplerWithProperties, context, properties);
    assert_int_equal(INFO(cl_filter_mode, clGetSamplerInfo, sampler, CL_SAMPLER_MIP_FILTER_MODE_KHR), filter);
    assert_true(INFO(cl_float, clGetSamplerInfo, sampler, CL_SAMPLER_LOD_MIN_KHR) == least);
    assert_true(INFO(cl_float, clGetSamplerInfo, sampler, CL_SAMPLER_LOD_MAX_KHR) == most);
    OK(clReleaseSampler(sampler));
}

TEST(bounds_are_a_floats_bits_or_a_whole_number) {
    expect_sampler(NULL, CL_FILTER_NEAREST, 0, FLT_MAX);
    expect_sampler((cl_sampler_properties[]){CL_SAMPLER_MIP_FILTER_MODE_KHR, CL_FILTER_LINEAR, CL_SAMPLER_LOD_MIN_KHR,
                                             0x3fc00000, CL_SAMPLER_LOD_MAX_KHR, 3, 0},
                   CL_FILTER_LINEAR, 1.5f, 3);
    static const cl_sampler_properties bad[][5] = {
        {CL_SAMPLER_MIP_FILTER_MODE_KHR, CL_ADDRESS_CLAMP},
        {CL_SAMPLER_LOD_MIN_KHR, 0x7fc00000},
        {CL_SAMPLER_LOD_MIN_KHR, 3, CL_SAMPLER_LOD_MAX_KHR, 2},
    };
    for (size_t i = 0; i < COUNT(bad); i++)
        EXPECT_REFUSED(CL_INVALID_VALUE, clCreateSamplerWithProperties, context, bad[i]);
}

// Tests the host's calls on images: creation, queries, transfers, maps, and images that share another object's bytes.
#include "tests/harness/test.h"

static const cl_image_format word = {CL_R, CL_UNSIGNED_INT32}, rgba = {CL_RGBA, CL_UNORM_INT8};
static const size_t corner[3] = {0};

// Images of `word` with padded pitches. Extents and strides count pixels, in the coordinates of the API.
typedef struct Sample {
    cl_image_desc description;
    size_t extent[3], stride[3];
} Sample;

static const Sample samples[] = {
    {{CL_MEM_OBJECT_IMAGE1D, 5, .image_row_pitch = 28}, {5, 1, 1}, {1, 0, 0}},
    {{CL_MEM_OBJECT_IMAGE1D_ARRAY, 5, 0, 0, 4, .image_row_pitch = 28, 56}, {5, 4, 1}, {1, 14, 0}},
    {{CL_MEM_OBJECT_IMAGE2D, 5, 4, .image_row_pitch = 28}, {5, 4, 1}, {1, 7, 0}},
    {{CL_MEM_OBJECT_IMAGE2D_ARRAY, 5, 4, 0, 3, .image_row_pitch = 28, 140}, {5, 4, 3}, {1, 7, 35}},
    {{CL_MEM_OBJECT_IMAGE3D, 5, 4, 3, .image_row_pitch = 28, 140}, {5, 4, 3}, {1, 7, 35}},
};

static size_t volume(const size_t region[3]) { return region[0] * region[1] * region[2]; }

// Where the region's nth pixel lies in the sample.
static size_t position(const Sample *sample, const size_t origin[3], const size_t region[3], size_t n) {
    size_t at = 0;
    for (int i = 0; i < 3; n /= region[i++]) at += (origin[i] + n % region[i]) * sample->stride[i];
    return at;
}

// Each pixel holds its own position, and nothing can be read after the last one.
static void check_transfers(const Sample *sample, cl_mem_flags flags) {
    size_t count = position(sample, corner, sample->extent, volume(sample->extent) - 1) + 1, origin[3], region[3];
    for (int i = 0; i < 3; i++) origin[i] = sample->extent[i] > 1, region[i] = sample->extent[i] - origin[i];
    cl_uint *pixels = guarded_memory(4 * count), got[128];
    for (size_t i = 0; i < count; i++) pixels[i] = i;
    cl_mem image = NEW(clCreateImage, context, flags, &word, &sample->description, pixels);
    cl_mem twin = NEW(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &word, &sample->description, pixels);
    cl_mem buffer = make_buffer(sizeof got, NULL);

    OK(clEnqueueCopyImage(queue, image, twin, origin, corner, region, 0, NULL, NULL));
    OK(clEnqueueCopyImageToBuffer(queue, twin, buffer, corner, region, 4, 0, NULL, NULL));
    read_buffer(buffer, got, sizeof got);
    EXPECT_EACH(got, COUNT(got), i - 1 < volume(region) ? position(sample, origin, region, i - 1) : 0);

    OK(clEnqueueFillImage(queue, image, (cl_uint[4]){999}, origin, region, 0, NULL, NULL));
    size_t row_pitch, slice_pitch;
    cl_uint *mapped = NEW(clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_READ, origin, region, &row_pitch,
                          &slice_pitch, 0, NULL, NULL);
    assert_int_equal(row_pitch, sample->description.image_row_pitch);
    assert_int_equal(slice_pitch, sample->description.image_slice_pitch);
    for (size_t i = 0; i < volume(region); i++) assert_int_equal(mapped[position(sample, corner, region, i)], 999);
    OK(clEnqueueUnmapMemObject(queue, image, mapped, 0, NULL, NULL));

    OK(clEnqueueCopyBufferToImage(queue, buffer, image, 4, origin, region, 0, NULL, NULL));
    OK(clEnqueueReadImage(queue, image, CL_TRUE, corner, sample->extent, 0, 0, got, 0, NULL, NULL));
    EXPECT_EACH(got, volume(sample->extent), position(sample, corner, sample->extent, i));

    OK(clEnqueueWriteImage(queue, twin, CL_FALSE, corner, sample->extent, row_pitch, slice_pitch, pixels, 0, NULL,
                           NULL));
    OK(clEnqueueReadImage(queue, twin, CL_TRUE, origin, region, 0, 0, got, 0, NULL, NULL));
    EXPECT_EACH(got, volume(region), position(sample, origin, region, i));

    OK(clReleaseMemObject(image));
    OK(clReleaseMemObject(twin));
    OK(clReleaseMemObject(buffer));
    free_guarded_memory(pixels, 4 * count);
}

TEST(every_type_transfers_its_pixels) {
    for (size_t i = 0; i < COUNT(samples); i++) {
        check_transfers(&samples[i], CL_MEM_USE_HOST_PTR);
        check_transfers(&samples[i], CL_MEM_COPY_HOST_PTR);
    }
}

TEST(queries_give_back_the_description) {
    for (size_t i = 0; i < COUNT(samples); i++) {
        const cl_image_desc *given = &samples[i].description;
        cl_mem image = NEW(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &word, given, (cl_uint[128]){0});
        assert_int_equal(INFO(cl_mem_object_type, clGetMemObjectInfo, image, CL_MEM_TYPE), given->image_type);
        assert_int_equal(INFO(size_t, clGetImageInfo, image, CL_IMAGE_WIDTH), given->image_width);
        assert_int_equal(INFO(size_t, clGetImageInfo, image, CL_IMAGE_HEIGHT), given->image_height);
        assert_int_equal(INFO(size_t, clGetImageInfo, image, CL_IMAGE_DEPTH), given->image_depth);
        assert_int_equal(INFO(size_t, clGetImageInfo, image, CL_IMAGE_ARRAY_SIZE), given->image_array_size);
        assert_int_equal(INFO(size_t, clGetImageInfo, image, CL_IMAGE_ROW_PITCH), given->image_row_pitch);
        assert_int_equal(INFO(size_t, clGetImageInfo, image, CL_IMAGE_SLICE_PITCH), given->image_slice_pitch);
        OK(clReleaseMemObject(image));
    }
}

TEST(regions_stay_within_the_image) {
    cl_uint pixels[128] = {0};
    for (const Sample *sample = samples; sample < samples + COUNT(samples); sample++) {
        cl_mem image = NEW(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &word, &sample->description, pixels);
        for (int i = 0; i < 3; i++) {
            const size_t ranges[][2] = {{0, 0}, {1, sample->extent[i]}, {-1ul, 2}, {1, -1ul}, {1ul << 32, 1}};
            for (size_t r = 0; r < COUNT(ranges); r++) {
                size_t origin[3] = {0}, region[3] = {1, 1, 1};
                origin[i] = ranges[r][0], region[i] = ranges[r][1];
                EXPECT(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL),
                       CL_INVALID_VALUE);
            }
        }
        EXPECT(clEnqueueReadImage(queue, image, CL_TRUE, corner, sample->extent, 19, 0, pixels, 0, NULL, NULL),
               CL_INVALID_VALUE);
        EXPECT(clEnqueueReadImage(queue, image, CL_TRUE, corner, sample->extent, 0, 19, pixels, 0, NULL, NULL),
               CL_INVALID_VALUE);
        EXPECT(clEnqueueCopyImage(queue, image, image, corner, corner, sample->extent, 0, NULL, NULL),
               CL_MEM_COPY_OVERLAP);
        EXPECT(clEnqueueReadBuffer(queue, image, CL_TRUE, 0, 1, pixels, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
        OK(clReleaseMemObject(image));
    }
}

TEST(creation_refuses_bad_descriptions) {
    static const struct {
        cl_int status;
        cl_image_desc description;
    } cases[] = {
        {CL_INVALID_IMAGE_DESCRIPTOR, {CL_MEM_OBJECT_BUFFER, .image_width = 4}},
        {CL_INVALID_IMAGE_DESCRIPTOR, {CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 4}},
        {CL_INVALID_IMAGE_DESCRIPTOR, {CL_MEM_OBJECT_IMAGE2D, 4, 4, .num_samples = 2}},
        {CL_INVALID_IMAGE_DESCRIPTOR, {CL_MEM_OBJECT_IMAGE2D, 4, 4, .image_row_pitch = 12}},
        {CL_INVALID_IMAGE_DESCRIPTOR, {CL_MEM_OBJECT_IMAGE2D, 4, 4, .image_row_pitch = 18}},
        {CL_INVALID_IMAGE_DESCRIPTOR, {CL_MEM_OBJECT_IMAGE3D, 4, 4, 4, .image_slice_pitch = 48}},
        {CL_INVALID_IMAGE_DESCRIPTOR, {CL_MEM_OBJECT_IMAGE3D, 4, 4, 4, .image_slice_pitch = 68}},
        {CL_INVALID_IMAGE_SIZE, {CL_MEM_OBJECT_IMAGE2D, 4, .image_height = 0}},
        {CL_INVALID_IMAGE_SIZE, {CL_MEM_OBJECT_IMAGE2D, 4, .image_height = (1ul << 32) + 4}},
        {CL_INVALID_IMAGE_SIZE, {CL_MEM_OBJECT_IMAGE1D_ARRAY, 4, .image_array_size = 0}},
        {CL_MEM_OBJECT_ALLOCATION_FAILURE, {CL_MEM_OBJECT_IMAGE2D, 4, 4, .image_row_pitch = 1ul << 62}},
        {CL_MEM_OBJECT_ALLOCATION_FAILURE, {CL_MEM_OBJECT_IMAGE3D, 4, 4, 4, .image_slice_pitch = 1ul << 62}},
    };
    char bytes[1];
    for (size_t i = 0; i < COUNT(cases); i++)
        EXPECT_REFUSED(cases[i].status, clCreateImage, context, CL_MEM_USE_HOST_PTR, &word, &cases[i].description,
                       bytes);
    EXPECT_REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, clCreateImage, context, 0, &word, NULL, NULL);
    EXPECT_REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, clCreateImage, context, 0, &word, &samples[0].description, NULL);
    EXPECT_REFUSED(CL_INVALID_IMAGE_SIZE, clCreateImage2D, context, 0, &word, 4, 4, 16, NULL);
    EXPECT_REFUSED(CL_INVALID_IMAGE_SIZE, clCreateImage3D, context, 0, &word, 4, 4, 1, 0, 0, NULL);
}

static cl_mem view_2d(cl_mem parent, cl_image_format format, size_t width, size_t row_pitch, cl_int status) {
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, width, 2, .image_row_pitch = row_pitch, .mem_object = parent};
    return CREATE_WITH_STATUS(status, clCreateImage, context, 0, &format, &description, NULL);
}

TEST(views_share_their_parents_bytes) {
    cl_uint got[6];
    cl_mem buffer = make_buffer(sizeof got, NULL);
    cl_mem linear = view_2d(buffer, rgba, 2, 12, CL_SUCCESS);
    cl_mem srgb = view_2d(linear, (cl_image_format){CL_sRGBA, CL_UNORM_INT8}, 2, 0, CL_SUCCESS);
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 6, .mem_object = buffer};
    cl_mem line = NEW(clCreateImage, context, 0, &word, &description, NULL);
    assert_ptr_equal(INFO(cl_mem, clGetImageInfo, linear, CL_IMAGE_BUFFER), buffer);
    assert_null(INFO(cl_mem, clGetImageInfo, srgb, CL_IMAGE_BUFFER));

    view_2d(buffer, rgba, 2, 16, CL_INVALID_IMAGE_DESCRIPTOR);
    view_2d(buffer, rgba, 2, 10, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    view_2d(linear, word, 2, 0, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    view_2d(linear, rgba, 1, 0, CL_INVALID_IMAGE_DESCRIPTOR);
    view_2d(line, word, 2, 0, CL_INVALID_IMAGE_DESCRIPTOR);
    const size_t one[] = {1, 1, 1};
    EXPECT(clEnqueueCopyImage(queue, linear, srgb, corner, corner, one, 0, NULL, NULL), CL_IMAGE_FORMAT_MISMATCH);
    EXPECT(clEnqueueCopyImageToBuffer(queue, line, buffer, corner, one, 4, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);

    OK(clReleaseMemObject(buffer));
    OK(clReleaseMemObject(linear));
    OK(clEnqueueWriteImage(queue, srgb, CL_TRUE, (size_t[]){1, 1, 0}, one, 0, 0, &(cl_uint){7}, 0, NULL, NULL));
    OK(clEnqueueReadImage(queue, line, CL_TRUE, corner, (size_t[]){6, 1, 1}, 0, 0, got, 0, NULL, NULL));
    EXPECT_EACH(got, 6, i == 4 ? 7 : 0);
    OK(clReleaseMemObject(srgb));
    OK(clReleaseMemObject(line));
}

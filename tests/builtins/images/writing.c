// Tests write_image* for each image type and format, against the reference model in harness/model.c.
#include "tests/builtins/images/harness/fixture.h"

#include <limits.h>
#include <math.h>

// Gives the nth colour to write: mostly ordinary values, and some ties, limits and values beyond the limits.
static Quad test_colour(cl_image_format format, uint32_t n) {
    static const float special[] = {0, 1, -1, 0.5f, -0.0f, 2.5f / 255, 1e-7f, 65520, -1e30f, INFINITY, -INFINITY, NAN};
    Quad colour;
    for (uint32_t c = 0; c < 4; c++) {
        uint32_t bits = noise(4 * n + c);
        if (colour_kind(format) != REALS)
            colour.i[c] = (int32_t)bits >> n % 32;
        else if (is_srgb(format)) // Near a tie, either neighbour would be right.
            colour.f[c] = n % 4 ? (float)srgb_to_linear(bits % 256 / 255.0) : (float[]){NAN, -3, 3}[bits % 3];
        else
            colour.f[c] = n % 4 ? random_between(-1.1f, 1.1f) : special[bits % COUNT(special)];
    }
    return colour;
}

// Checks that the image's memory, gaps included, changes just as the model's copy does.
static void check_writes(cl_kernel kernel, const Image *image, int count, const Quad *at) {
    Image model = *image;
    model.pixels = memcpy(malloc(image->size), image->pixels, image->size);
    Quad *colours = calloc(count, sizeof *colours);
    for (int i = 0; i < count; i++) {
        colours[i] = test_colour(image->format, i);
        model_write(&model, at[i].i, to_colour(colours[i], colour_kind(image->format)));
    }
    run_access(kernel, image, edge_sampler, count, at, colours);
    for (size_t i = 0; i < image->size; i++)
        CHECK(image->pixels[i] == model.pixels[i], "%s, order %#x, type %#x: byte %zu is %#x, not %#x",
              image->shape->name, image->format.image_channel_order, image->format.image_channel_data_type, i,
              image->pixels[i], model.pixels[i]);
    free(colours);
    free(model.pixels);
}

// Writes each pixel once, and all around the image, near and far.
static void check_filling(cl_kernel kernel, Image image) {
    static const int outside[] = {-1, INT_MIN, INT_MAX, 1 << 28};
    const Shape *shape = image.shape;
    bool has_axis[] = {true, shape->rows, shape->slices || shape->layers};
    int span[3];
    for (int axis = 0; axis < 3; axis++) span[axis] = has_axis[axis] ? image.extent[axis] + 1 + (int)COUNT(outside) : 1;
    int count = span[0] * span[1] * span[2];
    Quad *at = calloc(count, sizeof *at);
    for (int i = 0; i < count; i++)
        for (int axis = 0, rest = i; axis < 3; rest /= span[axis++]) {
            int index = rest % span[axis];
            at[i].i[axis] = index <= image.extent[axis] ? index : outside[index - image.extent[axis] - 1];
        }
    check_writes(kernel, &image, count, at);
    free(at);
    release_image(&image);
}

TEST(every_format) {
    Formats formats = supported_formats(shape_2d, CL_MEM_WRITE_ONLY);
    for (ColourKind kind = REALS; kind <= UNSIGNED_INTEGERS; kind++) {
        cl_kernel kernel = build_access(shape_2d, kind, GENERAL, "write_only", "WRITE(INT_AT)");
        for (cl_uint i = 0; i < formats.count; i++)
            if (colour_kind(formats.list[i]) == kind)
                check_filling(kernel, make_padded_image(shape_2d, formats.list[i]));
        OK(clReleaseKernel(kernel));
    }
}

TEST(every_shape) {
    for (size_t n = 0; n < COUNT(shapes); n++) {
        const Shape *shape = &shapes[n];
        cl_kernel kernel =
            build_access(shape, REALS, SPECIALISED, n % 2 ? "write_only" : "read_write", "WRITE(INT_AT)");
        check_filling(kernel, make_padded_image(shape, usual_format(shape)));
        check_filling(kernel, make_guarded_image(shape, usual_format(shape)));
        OK(clReleaseKernel(kernel));
    }
}

// The coordinates come from ids, so the lanes' pixels are consecutive, and some lanes hang over the image's edges.
TEST(along_rows_that_end_at_guard_pages) {
    static const cl_image_format formats[] = {
        {CL_R, CL_UNORM_INT8},    {CL_RG, CL_SIGNED_INT8}, {CL_BGRA, CL_UNORM_INT8},
        {CL_RGBA, CL_HALF_FLOAT}, {CL_RGBA, CL_FLOAT},
    };
    for (size_t n = 0; n < COUNT(formats); n++) {
        cl_kernel kernel = build_access(shape_2d, colour_kind(formats[n]), SPECIALISED, "write_only",
                                        "int x = get_global_id(0); WRITE((int2)(x - 3, places->y))");
        Image image = make_guarded_image(shape_2d, formats[n]);
        int count = image.extent[0] + 9;
        Quad *at = calloc(count, sizeof *at);
        for (int y = -1; y <= image.extent[1]; y++) {
            for (int i = 0; i < count; i++) at[i] = (Quad){{i - 3, y}};
            check_writes(kernel, &image, count, at);
        }
        free(at);
        release_image(&image);
        OK(clReleaseKernel(kernel));
    }
}

TEST(a_read_sees_the_work_items_own_write) {
    cl_kernel kernel = build_access(shape_2d, UNSIGNED_INTEGERS, SPECIALISED, "read_write",
                                    "*colour += read_imageui(image, INT_AT); WRITE(INT_AT);"
                                    "atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel,"
                                    "                       memory_scope_work_item);"
                                    "READ(INT_AT)");
    Image image = make_padded_image(shape_2d, (cl_image_format){CL_RGBA, CL_UNSIGNED_INT8});
    enum { ITEMS = 30 };
    Quad at[ITEMS], colours[ITEMS];
    Colour want[ITEMS];
    for (int i = 0; i < ITEMS; i++) {
        at[i] = (Quad){{i, i % image.extent[1]}};
        colours[i] = (Quad){{100, 100, 100, 100}};
        want[i] = model_read(&image, at[i].i);
        for (int c = 0; c < 4; c++) want[i].c[c] = fmin(want[i].c[c] + 100, 255);
    }
    run_access(kernel, &image, edge_sampler, ITEMS, at, colours);
    for (int i = 0; i < ITEMS; i++) expect_colour(&image, colours[i], want[i], 0, "after the fence");
    release_image(&image);
    OK(clReleaseKernel(kernel));
}

TEST(srgb_is_precise_both_ways) {
    cl_kernel kernel = build_access(shape_2d, REALS, SPECIALISED, "read_write",
                                    "WRITE(INT_AT);"
                                    "atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel,"
                                    "                       memory_scope_work_item);"
                                    "READ(INT_AT)");
    Image image = make_guarded_image(shape_2d, (cl_image_format){CL_sRGBA, CL_UNORM_INT8});
    enum { PIXELS = 4096 };
    static Quad at[PIXELS], written[PIXELS], read[PIXELS];
    for (int i = 0; i < PIXELS; i++) {
        at[i] = (Quad){{i % image.extent[0], i / image.extent[0]}};
        for (int c = 0; c < 3; c++) written[i].f[c] = (float)srgb_to_linear((3 * i + c) / (3.0 * PIXELS - 1));
        read[i] = written[i];
    }
    run_access(kernel, &image, edge_sampler, PIXELS, at, read);
    for (int i = 0; i < PIXELS; i++)
        for (int c = 0; c < 3; c++) {
            int level = pixel_address(&image, at[i].i)[c];
            CHECK(fabs(level - 255 * linear_to_srgb(written[i].f[c])) < 0.51, "%g became %d", written[i].f[c], level);
            double want = srgb_to_linear(level / 255.0);
            CHECK(fabs(read[i].f[c] - want) <= want * 0x1p-16, "%d was read as %.9g", level, read[i].f[c]);
        }
    assert_true(read[PIXELS - 1].f[2] == 1);
    release_image(&image);
    OK(clReleaseKernel(kernel));
}

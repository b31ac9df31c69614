// Tests read_image* and get_image_* for each image type, format and sampler, against the reference model in
// harness/model.c.
#include "tests/builtins/images/harness/fixture.h"

#include <limits.h>
#include <math.h>

enum { SAMPLES = 333 };

static const struct {
    cl_addressing_mode mode;
    const char *name;
} addressing_modes[] = {
    {CL_ADDRESS_NONE, "NONE"},     {CL_ADDRESS_CLAMP_TO_EDGE, "CLAMP_TO_EDGE"},     {CL_ADDRESS_CLAMP, "CLAMP"},
    {CL_ADDRESS_REPEAT, "REPEAT"}, {CL_ADDRESS_MIRRORED_REPEAT, "MIRRORED_REPEAT"},
};

// The modes from the fourth on need normalised coordinates.
enum { SAMPLER_COUNT = 2 * (COUNT(addressing_modes) + 3) };

static Sampler nth_sampler(size_t n) {
    return (Sampler){n / 2 < COUNT(addressing_modes), addressing_modes[n / 2 % COUNT(addressing_modes)].mode,
                     n % 2 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST};
}

static double tolerance(const Image *image) {
    return colour_kind(image->format) != REALS ? 0 : is_srgb(image->format) ? 2e-5 : 5e-7;
}

// Half of the coordinates lie on the edges and centres of pixels.
static Quad random_coordinate(const Image *image, Sampler sampler, size_t n) {
    Quad at = {.f = {0}};
    for (int axis = 0; axis < 3; axis++) {
        float extent = (float)image->extent[axis];
        float u = n % 8 ? random_between(-2, extent + 2) : random_between(-3 * extent, 3 * extent);
        if (n % 2) u = rintf(2 * u) / 2;
        at.f[axis] = sampler.normalised && !(axis == 2 && image->shape->layers) ? u / extent : u;
    }
    return at;
}

static void check_sampling(cl_kernel kernel, const Image *image, Sampler sampler) {
    Quad at[SAMPLES], got[SAMPLES] = {0};
    for (size_t i = 0; i < SAMPLES; i++) at[i] = random_coordinate(image, sampler, i);
    run_access(kernel, image, sampler, SAMPLES, at, got);
    for (size_t i = 0; i < SAMPLES; i++) {
        char where[128];
        snprintf(where, sizeof where, "sampler %d %#x %#x at (%g, %g, %g)", sampler.normalised, sampler.addressing,
                 sampler.filter, at[i].f[0], at[i].f[1], at[i].f[2]);
        expect_colour(image, got[i], model_sample(image, sampler, at[i].f), tolerance(image), where);
    }
}

// Runs along the rows, from before each one to after it.
static void check_fetching(cl_kernel kernel, const Image *image, cl_addressing_mode mode) {
    Sampler sampler = {false, mode, CL_FILTER_NEAREST};
    int width = image->extent[0] + 4, height = image->extent[1] + 2, count = width * height * (image->extent[2] + 2);
    Quad *at = calloc(count, sizeof *at), *got = calloc(count, sizeof *got);
    for (int i = 0; i < count; i++) at[i] = (Quad){{i % width - 2, i / width % height - 1, i / width / height - 1}};
    run_access(kernel, image, sampler, count, at, got);
    for (int i = 0; i < count; i++) {
        char where[128];
        snprintf(where, sizeof where, "mode %#x at (%d, %d, %d)", mode, at[i].i[0], at[i].i[1], at[i].i[2]);
        float place[] = {(float)at[i].i[0], (float)at[i].i[1], (float)at[i].i[2]};
        expect_colour(image, got[i], model_sample(image, sampler, place), tolerance(image), where);
    }
    free(at);
    free(got);
}

static void check_every_sampler(cl_kernel kernel, const Shape *shape, cl_image_format format) {
    Image image = make_padded_image(shape, format);
    for (size_t n = 0; n < SAMPLER_COUNT; n++)
        if (colour_kind(format) == REALS || nth_sampler(n).filter == CL_FILTER_NEAREST)
            check_sampling(kernel, &image, nth_sampler(n));
    release_image(&image);
}

TEST(every_shape_and_sampler) {
    cl_kernel kernel = build_sampling_of_any_shape();
    for (const Shape *shape = shapes; shape < shapes + COUNT(shapes); shape++) {
        if (!takes_samplers(shape)) continue;
        check_every_sampler(kernel, shape, usual_format(shape));
        if (shape->depth) check_every_sampler(kernel, shape, (cl_image_format){CL_DEPTH, CL_FLOAT});
    }
    OK(clReleaseKernel(kernel));
}

TEST(every_format_and_sampler) {
    Formats formats = supported_formats(shape_2d, CL_MEM_READ_ONLY);
    for (ColourKind kind = REALS; kind <= UNSIGNED_INTEGERS; kind++) {
        cl_kernel kernel = kind == REALS
                               ? build_sampling_of_any_shape()
                               : build_access(shape_2d, kind, GENERAL, "read_only", "READ(sampler, FLOAT_AT)");
        for (cl_uint i = 0; i < formats.count; i++)
            if (colour_kind(formats.list[i]) == kind) check_every_sampler(kernel, shape_2d, formats.list[i]);
        OK(clReleaseKernel(kernel));
    }
}

// Each sampler is tried with a different format, since all pairs would take too long to compile.
TEST(specialised_on_format_and_sampler) {
    static const cl_image_format formats[] = {
        {CL_RGBA, CL_SIGNED_INT16}, {CL_R, CL_UNORM_INT8},     {CL_RG, CL_FLOAT},
        {CL_RGBA, CL_HALF_FLOAT},   {CL_R, CL_UNSIGNED_INT32}, {CL_RGB, CL_UNORM_SHORT_565},
        {CL_sBGRA, CL_UNORM_INT8},  {CL_RGBA, CL_UNORM_INT8},  {CL_INTENSITY, CL_SNORM_INT16},
        {CL_RGBA, CL_FLOAT},
    };
    for (size_t n = 0; n < COUNT(formats); n++) {
        Sampler sampler = nth_sampler(n);
        char *constant = format_text("const sampler_t s = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_%s | CLK_FILTER_%s;"
                                     "READ(s, FLOAT_AT)",
                                     addressing_modes[n / 2].name, n % 2 ? "LINEAR" : "NEAREST");
        const char *body = n % 3 ? constant : "READ(sampler, FLOAT_AT)";
        cl_kernel kernel = build_access(shape_2d, colour_kind(formats[n]), SPECIALISED, "read_only", body);
        Image image = make_padded_image(shape_2d, formats[n]);
        check_sampling(kernel, &image, sampler);
        release_image(&image);
        OK(clReleaseKernel(kernel));
        free(constant);
    }
}

TEST(integer_coordinates) {
    for (const Shape *shape = shapes; shape < shapes + COUNT(shapes); shape++) {
        if (!takes_samplers(shape)) continue;
        cl_kernel kernel = build_access(shape, REALS, GENERAL, "read_only", "READ(sampler, INT_AT)");
        Image image = make_padded_image(shape, usual_format(shape));
        check_fetching(kernel, &image, CL_ADDRESS_CLAMP_TO_EDGE);
        check_fetching(kernel, &image, CL_ADDRESS_CLAMP);
        release_image(&image);
        OK(clReleaseKernel(kernel));
    }
}

TEST(without_a_sampler) {
    for (size_t n = 0; n < COUNT(shapes); n++) {
        const Shape *shape = &shapes[n];
        cl_image_format format = shape->depth ? usual_format(shape) : (cl_image_format){CL_RG, CL_SIGNED_INT8};
        const char *access = n % 2 ? "read_write" : "read_only";
        cl_kernel kernel = build_access(shape, colour_kind(format), SPECIALISED, access, "READ(INT_AT)");
        Image image = make_padded_image(shape, format);
        check_fetching(kernel, &image, CL_ADDRESS_NONE);
        release_image(&image);
        OK(clReleaseKernel(kernel));
    }
}

// The coordinates come from ids, so the lanes' pixels are consecutive except at the image's edges.
TEST(along_rows_that_end_at_guard_pages) {
    static const cl_image_format formats[] = {{CL_R, CL_UNORM_INT8}, {CL_BGRA, CL_UNORM_INT8}, {CL_RGBA, CL_FLOAT}};
    cl_kernel kernel = build_access(shape_2d, REALS, SPECIALISED, "read_only",
                                    "int x = get_global_id(0); READ(sampler, (int2)(x - 3, places->y))");
    for (size_t n = 0; n < COUNT(formats); n++) {
        Image image = make_guarded_image(shape_2d, formats[n]);
        Sampler sampler = {false, n % 2 ? CL_ADDRESS_CLAMP : CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST};
        int count = image.extent[0] + 9;
        Quad *at = calloc(count, sizeof *at), *got = calloc(count, sizeof *got);
        for (int y = -1; y <= image.extent[1]; y++) {
            at->i[1] = y;
            run_access(kernel, &image, sampler, count, at, got);
            for (int i = 0; i < count; i++) {
                Colour want = model_sample(&image, sampler, (float[]){(float)i - 3, (float)y, 0});
                expect_colour(&image, got[i], want, tolerance(&image), "along a row");
            }
        }
        free(at);
        free(got);
        release_image(&image);
    }
    OK(clReleaseKernel(kernel));
}

// All pixels have one colour, so a read anywhere may give only that colour, alone or blended with the border.
static void check_wild_coordinates(cl_kernel kernel, const Shape *shape) {
    static const Quad wild[] = {{.f = {NAN, -NAN, INFINITY, -INFINITY}},
                                {.f = {3e38f, -3e38f, 0x1p31f, -1e-30f}},
                                {.i = {INT_MAX, INT_MIN, -1, 1 << 28}}};
    // The extra place makes the launch end in a partial packet, as in the other tests, so that their cached variant
    // serves.
    enum { VALUES = 4 * COUNT(wild), PLACES = VALUES * VALUES * VALUES + 1 };
    static Quad at[PLACES], got[PLACES];
    for (int i = 0; i < PLACES; i++)
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= VALUES)
            at[i].i[axis] = wild[rest % VALUES / 4].i[rest % 4];
    Image image = make_guarded_image(shape, usual_format(shape));
    memset(image.pixels, 0x33, image.size);
    for (size_t n = 0; n < SAMPLER_COUNT; n++) {
        run_access(kernel, &image, nth_sampler(n), PLACES, at, got);
        double least = nth_sampler(n).addressing == CL_ADDRESS_CLAMP ? 0 : 0.199;
        for (int i = 0; i < PLACES; i++)
            CHECK(got[i].f[0] >= least && got[i].f[0] < 0.201, "%s, sampler %zu: read %g", shape->name, n, got[i].f[0]);
    }
    release_image(&image);
}

TEST(wild_coordinates_stay_in_the_image) {
    cl_kernel sampling = build_sampling_of_any_shape();
    for (const Shape *shape = shapes; shape < shapes + COUNT(shapes); shape++) {
        if (takes_samplers(shape)) check_wild_coordinates(sampling, shape);
        const char *body = takes_samplers(shape) ? "READ(sampler, INT_AT)" : "READ(INT_AT)";
        cl_kernel fetching = build_access(shape, REALS, GENERAL, "read_only", body);
        check_wild_coordinates(fetching, shape);
        OK(clReleaseKernel(fetching));
    }
    OK(clReleaseKernel(sampling));
}

// The specification allows 1.5 ulp, and none at 0, 1 and -1.
TEST(normalised_channels_are_precise) {
    cl_kernel kernel = build_access(shape_2d, REALS, GENERAL, "read_only", "READ(sampler, INT_AT)");
    Formats formats = supported_formats(shape_2d, CL_MEM_READ_ONLY);
    for (const cl_image_format *format = formats.list; format < formats.list + formats.count; format++) {
        if (colour_kind(*format) != REALS || is_srgb(*format)) continue;
        Image image = make_padded_image(shape_2d, *format);
        model_write(&image, (int[]){0, 0, 0}, (Colour){{1, 1, 1, 1}});
        model_write(&image, (int[]){1, 0, 0}, (Colour){{-1, -1, -1, -1}});
        model_write(&image, (int[]){2, 0, 0}, (Colour){{-2, 0, -2, 0}});
        Quad at[SAMPLES], got[SAMPLES] = {0};
        for (int i = 0; i < SAMPLES; i++) at[i] = (Quad){{i % image.extent[0], i / image.extent[0] % image.extent[1]}};
        run_access(kernel, &image, edge_sampler, SAMPLES, at, got);
        for (int i = 0; i < 4 * SAMPLES; i++) {
            double want = model_read(&image, at[i / 4].i).c[i % 4], value = got[i / 4].f[i % 4];
            double allowed = want == rint(want) ? 0 : ldexp(1.5, ilogb(want) - 23);
            CHECK(fabs(value - want) <= allowed, "type %#x: %a, not %a", format->image_channel_data_type, value, want);
        }
        release_image(&image);
    }
    OK(clReleaseKernel(kernel));
}

TEST(queries) {
    static const char *const accesses[] = {"read_only", "write_only", "read_write"};
    for (size_t n = 0; n < COUNT(shapes); n++) {
        const Shape *shape = &shapes[n];
        char *body = format_text(
            "colour[0] = (uint4)(get_image_width(image), %s, %s, 0);"
            "colour[1].xy = (uint2)(get_image_channel_order(image), get_image_channel_data_type(image)); %s",
            shape->rows ? "get_image_height(image)" : "1",
            shape->slices   ? "get_image_depth(image)"
            : shape->layers ? "(uint)get_image_array_size(image)"
                            : "1",
            shape->slices ? "colour[2] = as_uint4(get_image_dim(image))"
            : shape->rows ? "colour[2].xy = as_uint2(get_image_dim(image))"
                          : "");
        char *guarded_body = format_text("if (get_global_id(0) == 0) { %s; }", body);
        cl_kernel kernel = build_access(shape, REALS, n % 2 ? GENERAL : SPECIALISED, accesses[n % 3], guarded_body);
        Image image = make_padded_image(shape, usual_format(shape));
        Quad at[3] = {0}, got[3] = {0};
        run_access(kernel, &image, edge_sampler, COUNT(got), at, got);
        EXPECT_EACH(got[0].i, 3, image.extent[i]);
        assert_int_equal(got[1].u[0], image.format.image_channel_order);
        assert_int_equal(got[1].u[1], image.format.image_channel_data_type);
        size_t dimensions = shape->slices ? 3 : shape->rows ? 2 : 0;
        EXPECT_EACH(got[2].i, 4, i < dimensions ? image.extent[i] : 0);
        release_image(&image);
        OK(clReleaseKernel(kernel));
        free(guarded_body);
        free(body);
    }
}

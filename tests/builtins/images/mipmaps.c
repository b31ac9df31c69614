// Tests kernels that read and write the levels of mipmapped images, against the reference model in harness/model.c.
#include "tests/builtins/images/harness/fixture.h"

#include <limits.h>
#include <math.h>

enum { SAMPLES = 200 };

typedef struct {
    Sampler within;
    cl_filter_mode between;
    float least, most;
} LevelSampler;

static const LevelSampler nearest = {{true, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST}, CL_FILTER_NEAREST, 0, INFINITY};
static const LevelSampler trilinear = {{true, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR}, CL_FILTER_LINEAR, 0, INFINITY};

static cl_sampler make_sampler(LevelSampler sampler) {
    Quad bounds = {.f = {sampler.least, sampler.most}};
    cl_sampler_properties properties[][2] = {{CL_SAMPLER_ADDRESSING_MODE, sampler.within.addressing},
                                             {CL_SAMPLER_FILTER_MODE, sampler.within.filter},
                                             {CL_SAMPLER_MIP_FILTER_MODE_KHR, sampler.between},
                                             {CL_SAMPLER_LOD_MIN_KHR, bounds.u[0]},
                                             {CL_SAMPLER_LOD_MAX_KHR, bounds.u[1]},
                                             {0}};
    return NEW(clCreateSamplerWithProperties, context, (cl_sampler_properties *)properties);
}

static Colour model_sample_levels(const Pyramid *pyramid, LevelSampler sampler, const float at[3], double lod) {
    lod = fmin(fmin(fmax(lod, fmax(sampler.least, 0)), sampler.most), LEVELS - 1);
    if (sampler.between == CL_FILTER_NEAREST) lod = ceil(lod + 0.5) - 1;
    Colour fine = model_sample(&pyramid->level[(int)floor(lod)], sampler.within, at);
    Colour coarse = model_sample(&pyramid->level[(int)ceil(lod)], sampler.within, at);
    for (int c = 0; c < 4; c++) fine.c[c] += (coarse.c[c] - fine.c[c]) * (lod - floor(lod));
    return fine;
}

// The last component of each coordinate is the level of detail, which varies from lane to lane.
static void check_reads(cl_kernel kernel, const Pyramid *pyramid, LevelSampler sampler) {
    static const float special[] = {0, 0.5f, 1.5f, 2, LEVELS - 1, NAN, INFINITY, -INFINITY, 1e30f};
    const Image *image = pyramid->level;
    Quad at[SAMPLES], colours[SAMPLES] = {0};
    for (size_t i = 0; i < SAMPLES; i++)
        at[i] = (Quad){.f = {random_between(-0.2f, 1.2f), random_between(-0.2f, 1.2f),
                             random_between(-0.2f, image->shape->layers ? 3 : 1.2f),
                             i < COUNT(special) ? special[i] : random_between(-1, LEVELS)}};
    cl_sampler handle = make_sampler(sampler);
    run_access_with(kernel, image, handle, SAMPLES, at, colours);
    for (int i = 0; i < SAMPLES; i++)
        expect_colour(image, colours[i], model_sample_levels(pyramid, sampler, at[i].f, at[i].f[3]), 1e-5, "a level");
    OK(clReleaseSampler(handle));
}

static void check_body(const Shape *shape, cl_image_format format, const char *body, LevelSampler sampler) {
    cl_kernel kernel = build_access(shape, colour_kind(format), SPECIALISED, "read_only", body);
    Pyramid pyramid = make_pyramid(shape, format);
    check_reads(kernel, &pyramid, sampler);
    release_pyramid(&pyramid);
    OK(clReleaseKernel(kernel));
}

#define READ_AT_LOD "READ(sampler, FLOAT_AT, as_float(at.w))"

TEST(integers_take_the_nearest_level) {
    for (size_t n = 0; n < COUNT(shapes); n++)
        if (may_have_levels(&shapes[n]))
            check_body(&shapes[n], (cl_image_format){CL_RG, n % 2 ? CL_SIGNED_INT16 : CL_UNSIGNED_INT8}, READ_AT_LOD,
                       nearest);
}

// The longer gradient is 2^lod pixels long, and is the first or the second by turns. The fourth component of a 3D
// gradient is only padding, and must be ignored.
TEST(gradients_give_the_level) {
    for (size_t n = 0; n < COUNT(shapes); n++) {
        const Shape *shape = &shapes[n];
        if (!may_have_levels(shape)) continue;
        const char *axes = shape->slices ? "xyzw" : shape->rows ? "xy" : "x";
        const char *direction = shape->slices ? "2/7.f, -3/7.f, 6/7.f" : shape->rows ? "0.6f, -0.8f, 0" : "-1, 0, 0";
        char *body = format_text("float4 g = (float4)(%s, 99) * exp2(clamp(as_float(at.w), -9.f, 9.f));"
                                 "g /= (float4)(37, 11, 6, 1);"
                                 "float first = get_global_id(0) %% 2 ? 1 : 0.3f;"
                                 "READ(sampler, FLOAT_AT, g.%s * first, g.%s * (1.3f - first))",
                                 direction, axes, axes);
        check_body(shape, (cl_image_format){CL_R, CL_FLOAT}, body, trilinear);
        free(body);
    }
}

TEST(any_format_and_sampler_at_run_time) {
    cl_kernel kernel = build_access(shape_2d, REALS, GENERAL, "read_only",
                                    "if (as_float(at.w) == 0) READ(sampler, FLOAT_AT); else " READ_AT_LOD);
    static const cl_image_format formats[] = {{CL_RGBA, CL_UNORM_INT8}, {CL_RG, CL_HALF_FLOAT}, {CL_A, CL_SNORM_INT16}};
    for (size_t n = 0; n < COUNT(formats); n++) {
        Pyramid pyramid = make_pyramid(shape_2d, formats[n]);
        check_reads(kernel, &pyramid, nearest);
        check_reads(kernel, &pyramid, trilinear);
        check_reads(kernel, &pyramid, (LevelSampler){nearest.within, CL_FILTER_LINEAR, -1, 2.75f});
        release_pyramid(&pyramid);
    }
    OK(clReleaseKernel(kernel));
}

TEST(the_sampler_bounds_the_level) {
    check_body(shape_2d, usual_format(shape_2d), READ_AT_LOD,
               (LevelSampler){trilinear.within, CL_FILTER_LINEAR, 1.25f, 3.5f});
}

TEST(a_sampler_in_the_source_takes_the_nearest_level) {
    check_body(shape_2d, usual_format(shape_2d),
               "const sampler_t own = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;"
               "READ(own, FLOAT_AT, as_float(at.w))",
               (LevelSampler){trilinear.within, CL_FILTER_NEAREST, 0, INFINITY});
}

TEST(an_image_without_levels_has_one) {
    const Shape *shape = &shapes[COUNT(shapes) - 1];
    assert_true(shape->depth);
    cl_kernel kernel = build_access(shape, REALS, SPECIALISED, "read_only",
                                    READ_AT_LOD "; colour->y = get_image_num_mip_levels(image)");
    Image image = make_padded_image(shape, usual_format(shape));
    Quad at = {.f = {0.3f, 0.7f, 1, 2.5f}}, colour = {0};
    cl_sampler sampler = make_sampler(trilinear);
    run_access_with(kernel, &image, sampler, 1, &at, &colour);
    expect_colour(&image, colour, model_sample(&image, trilinear.within, at.f), 1e-5, "the only level");
    assert_int_equal(colour.i[1], 1);
    OK(clReleaseSampler(sampler));
    release_image(&image);
    OK(clReleaseKernel(kernel));
}

// Each level gets writes all over the first level's extent, so most fall outside. Some go to levels that do not exist.
static void check_writes(const Shape *shape, cl_image_format format, Variant variant) {
    static const int levels[] = {0, 1, 2, 3, 4, LEVELS, -1, INT_MIN, INT_MAX};
    ColourKind kind = colour_kind(format);
    char *body = format_text("write_image%s(image, INT_AT, at.w, as_%s4(*colour));"
                             "colour->x = get_image_num_mip_levels(image)",
                             kind == REALS ? "f" : "i", kind == REALS ? "float" : "int");
    cl_kernel kernel = build_access(shape, kind, variant, "write_only", body);
    Pyramid pyramid = make_pyramid(shape, format);
    const int *extent = pyramid.level[0].extent;
    int count = extent[0] * extent[1] * extent[2] * (int)COUNT(levels);
    Quad *at = calloc(count, sizeof *at), *colours = calloc(count, sizeof *colours);
    for (int i = 0; i < count; i++) {
        int pixel = i / (int)COUNT(levels), level = levels[i % COUNT(levels)];
        at[i] = (Quad){{pixel % extent[0], pixel / extent[0] % extent[1], pixel / extent[0] / extent[1], level}};
        for (int c = 0; c < 4; c++) colours[i].f[c] = random_between(-1, 1);
        if (level >= 0 && level < LEVELS) model_write(&pyramid.level[level], at[i].i, to_colour(colours[i], kind));
    }
    run_access(kernel, pyramid.level, edge_sampler, count, at, colours);
    expect_pyramid(&pyramid);
    assert_int_equal(colours[0].i[0], LEVELS);
    free(at), free(colours), free(body);
    release_pyramid(&pyramid);
    OK(clReleaseKernel(kernel));
}

TEST(writes_reach_their_level_alone) {
    for (size_t n = 0; n < COUNT(shapes); n++)
        if (may_have_levels(&shapes[n]))
            check_writes(&shapes[n], (cl_image_format){CL_RGBA, n % 2 ? CL_SIGNED_INT32 : CL_SNORM_INT8}, SPECIALISED);
    check_writes(shape_2d, usual_format(shape_2d), GENERAL);
}

// Tests read_imageh and write_imageh: how they round, and that a half image keeps every half exactly.
#include "tests/builtins/images/harness/fixture.h"

#include <CL/cl_half.h>
#include <math.h>

static cl_kernel build_on_halves(const Shape *shape, const char *access, const char *statements) {
    char *body = format_text("_Pragma(\"OPENCL EXTENSION cl_khr_fp16 : enable\")"
                             "half4 value = as_half4(convert_ushort4(*colour)); %s;"
                             "*colour = convert_uint4(as_ushort4(value))",
                             statements);
    cl_kernel kernel = build_access(shape, REALS, SPECIALISED, access, body);
    free(body);
    return kernel;
}

static Quad widened(Quad halves) {
    for (int c = 0; c < 4; c++) halves.f[c] = cl_half_to_float((cl_half)halves.u[c]);
    return halves;
}

TEST(reads_round_to_the_nearest_half) {
    enum { SAMPLES = 100 };
    const Sampler linear = {false, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR};
    for (const Shape *shape = shapes; !shape->depth; shape++) {
        cl_kernel kernel = build_on_halves(shape, "read_only",
                                           takes_samplers(shape) ? "value = read_imageh(image, sampler, FLOAT_AT)"
                                                                 : "value = read_imageh(image, (int)FLOAT_AT)");
        Image image = make_padded_image(shape, (cl_image_format){CL_RG, CL_SNORM_INT16});
        Quad at[SAMPLES], colours[SAMPLES] = {0};
        for (int i = 0; i < SAMPLES; i++)
            for (int axis = 0; axis < 3; axis++) at[i].f[axis] = random_between(0, (float)image.extent[axis]);
        run_access(kernel, &image, linear, SAMPLES, at, colours);
        for (int i = 0; i < SAMPLES; i++)
            expect_colour(&image, widened(colours[i]),
                          model_sample(&image, takes_samplers(shape) ? linear : edge_sampler, at[i].f), 0x1.01p-12,
                          "as halves");
        release_image(&image);
        OK(clReleaseKernel(kernel));
    }
}

// Writes all halves but the NaNs, and reads them back.
static void check_round_trip(cl_channel_type type) {
    cl_kernel kernel = build_on_halves(shape_2d, "read_write",
                                       "write_imageh(image, INT_AT, value);"
                                       "atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel,"
                                       "                       memory_scope_work_item);"
                                       "value = read_imageh(image, INT_AT)");
    Image image = make_guarded_image(shape_2d, (cl_image_format){CL_RGBA, type}), model = image;
    model.pixels = malloc(image.size);
    enum { PIXELS = 4096 };
    static Quad at[PIXELS], colours[PIXELS];
    for (uint32_t first = 0; first < 1 << 16; first += 4 * PIXELS) {
        for (int i = 0; i < PIXELS; i++) {
            at[i] = (Quad){{i % image.extent[0], i / image.extent[0]}};
            for (int c = 0; c < 4; c++) {
                cl_half bits = first + 4 * i + c;
                colours[i].u[c] = isnan(cl_half_to_float(bits)) ? 0 : bits;
            }
            model_write(&model, at[i].i, to_colour(widened(colours[i]), REALS));
        }
        run_access(kernel, &image, edge_sampler, PIXELS, at, colours);
        assert_memory_equal(image.pixels, model.pixels, image.size);
        for (int n = 0; n < PIXELS; n++)
            EXPECT_EACH(colours[n].u, 4, cl_half_from_double(model_read(&model, at[n].i).c[i], CL_HALF_RTE));
    }
    free(model.pixels);
    release_image(&image);
    OK(clReleaseKernel(kernel));
}

TEST(every_half_is_kept_by_a_half_image) { check_round_trip(CL_HALF_FLOAT); }

TEST(halves_are_converted_for_other_images) {
    check_round_trip(CL_UNORM_INT8);
    check_round_trip(CL_FLOAT);
}

// Creates the image tests' images, fills them with noise, and generates and runs the kernels that access them.
#include "tests/builtins/images/harness/fixture.h"

#include "contracts/kernel_abi.h"

#include <math.h>
#include <sys/param.h>

const Sampler edge_sampler = {false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST};

float random_between(float low, float high) {
    static uint32_t seed;
    return low + (high - low) * 0x1p-16f * (float)(noise(++seed) >> 16);
}

Formats supported_formats(const Shape *shape, cl_mem_flags flags) {
    Formats all, kept = {.count = 0};
    OK(clGetSupportedImageFormats(context, flags, shape->type, COUNT(all.list), all.list, &all.count));
    assert_in_range(all.count, 1, COUNT(all.list));
    for (cl_uint i = 0; i < all.count; i++)
        if ((all.list[i].image_channel_order == CL_DEPTH) == shape->depth) kept.list[kept.count++] = all.list[i];
    assert_int_not_equal(kept.count, 0);
    return kept;
}

cl_image_format usual_format(const Shape *shape) {
    return shape->depth ? (cl_image_format){CL_DEPTH, CL_UNORM_INT16} : (cl_image_format){CL_RGBA, CL_UNORM_INT8};
}

// Fills an image with noise. Floating-point channels get finite values, which linear filtering needs.
static void fill(const Image *image) {
    fill_with_noise(image->pixels, image->size, image->format.image_channel_order + image->size);
    cl_channel_type type = image->format.image_channel_data_type;
    if (type != CL_FLOAT && type != CL_HALF_FLOAT) return;
    const int *extent = image->extent;
    for (int i = 0; i < extent[0] * extent[1] * extent[2]; i++) {
        Colour colour;
        for (int c = 0; c < 4; c++) colour.c[c] = random_between(-1, 1);
        model_write(image, (int[]){i % extent[0], i / extent[0] % extent[1], i / extent[0] / extent[1]}, colour);
    }
}

static Image make_image(const Shape *shape, cl_image_format format, const int extent[3], int gap) {
    bool has_z = shape->slices || shape->layers;
    Image image = {.shape = shape, .format = format};
    memcpy(image.extent, extent, sizeof image.extent);
    image.pitch[0] = pixel_size(format);
    image.pitch[1] = image.pitch[0] * (extent[0] + (shape->rows || has_z ? gap : 0));
    image.pitch[2] = image.pitch[1] * (extent[1] + (has_z ? gap : 0));
    image.size = image.pitch[2] * extent[2];
    image.pixels = guarded_memory(image.size);
    fill(&image);

    cl_image_desc description = {.image_type = shape->type, .image_width = extent[0]};
    description.image_height = shape->rows ? extent[1] : 0;
    description.image_depth = shape->slices ? extent[2] : 0;
    description.image_array_size = shape->layers ? extent[2] : 0;
    if (shape->type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        description.buffer = NEW(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, image.size, image.pixels);
        image.memory = NEW(clCreateImage, context, 0, &format, &description, NULL);
        OK(clReleaseMemObject(description.buffer));
        return image;
    }
    description.image_row_pitch = image.pitch[1];
    description.image_slice_pitch = has_z ? image.pitch[2] : 0;
    image.memory = NEW(clCreateImage, context, CL_MEM_USE_HOST_PTR, &format, &description, image.pixels);
    return image;
}

Image make_padded_image(const Shape *shape, cl_image_format format) {
    return make_image(shape, format, (int[]){37, shape->rows ? 5 : 1, shape->slices || shape->layers ? 3 : 1}, 2);
}

Image make_guarded_image(const Shape *shape, cl_image_format format) {
    int height = shape->rows ? 8 : 1, depth = shape->slices || shape->layers ? 4 : 1;
    return make_image(shape, format, (int[]){4096 / height / depth, height, depth}, 0);
}

void release_image(Image *image) {
    OK(clReleaseMemObject(image->memory));
    free_guarded_memory(image->pixels, image->size);
}

Region region_of_level(const Pyramid *pyramid, int level) {
    const Image *image = &pyramid->level[level];
    Region whole = {.region = {image->extent[0], 1, 1}};
    int axis = 1;
    if (image->shape->rows) whole.region[axis++] = image->extent[1];
    if (image->shape->slices || image->shape->layers) whole.region[axis++] = image->extent[2];
    whole.origin[axis] = level;
    return whole;
}

Pyramid make_pyramid(const Shape *shape, cl_image_format format) {
    cl_image_desc description = {shape->type, 37, 11, 6, 3, .num_mip_levels = LEVELS};
    cl_mem memory = NEW(clCreateImage, context, 0, &format, &description, NULL);
    Pyramid pyramid;
    for (int n = 0; n < LEVELS; n++) {
        Image *image = &pyramid.level[n];
        *image = (Image){
            shape, format, {37 >> n, shape->rows ? MAX(11 >> n, 1) : 1, shape->layers ? 3 : 1}, .memory = memory};
        if (shape->slices) image->extent[2] = MAX(6 >> n, 1);
        image->size = pixel_size(format);
        for (int axis = 0; axis < 3; axis++) image->pitch[axis] = image->size, image->size *= image->extent[axis];
        image->pixels = malloc(image->size);
        fill(image);
        Region whole = region_of_level(&pyramid, n);
        OK(clEnqueueWriteImage(queue, memory, CL_TRUE, whole.origin, whole.region, 0, 0, image->pixels, 0, NULL, NULL));
    }
    return pyramid;
}

void release_pyramid(Pyramid *pyramid) {
    OK(clReleaseMemObject(pyramid->level[0].memory));
    for (int n = 0; n < LEVELS; n++) free(pyramid->level[n].pixels);
}

void expect_pyramid(const Pyramid *pyramid) {
    for (int n = 0; n < LEVELS; n++) {
        const Image *image = &pyramid->level[n];
        unsigned char *got = malloc(image->size);
        Region whole = region_of_level(pyramid, n);
        OK(clEnqueueReadImage(queue, image->memory, CL_TRUE, whole.origin, whole.region, 0, 0, got, 0, NULL, NULL));
        CHECK(!memcmp(got, image->pixels, image->size), "level %d of the %s differs", n, image->shape->name);
        free(got);
    }
}

static const char *other_images(Variant variant) {
    static char others[WEFT_SPECIALISED_HANDLES * 32];
    for (int i = 0, used = 0; i < WEFT_SPECIALISED_HANDLES; i++)
        used += snprintf(others + used, sizeof others - used, "image2d_t other%d, ", i);
    return variant == GENERAL ? others : "";
}

cl_kernel build_access(const Shape *shape, ColourKind kind, Variant variant, const char *access, const char *body) {
    static const char *const suffixes[] = {"f", "i", "ui"}, *const types[] = {"float4", "int4", "uint4"};
    char *source = format_text("#define INT_AT at.%s\n"
                               "#define FLOAT_AT as_float4(at).%s\n"
                               "#define READ(...) *colour = as_uint4((%s)(read_image%s(image, __VA_ARGS__)))\n"
                               "#define WRITE(where) write_image%s(image, where, as_%s(*colour)%s)\n"
                               "kernel void k(%s%s %s image, sampler_t sampler, global int4 *places,\n"
                               "              global uint4 *colours) {\n"
                               "    int4 at = places[get_global_id(0)];\n"
                               "    global uint4 *colour = colours + get_global_id(0);\n"
                               "    %s;\n"
                               "}\n",
                               shape->coordinate, shape->coordinate, types[kind], suffixes[kind], suffixes[kind],
                               types[kind], shape->depth ? ".x" : "", other_images(variant), access, shape->name, body);
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0");
    free(source);
    return kernel;
}

cl_kernel build_sampling_of_any_shape(void) {
    char *source;
    size_t length;
    FILE *text = open_memstream(&source, &length);
    fprintf(text, "kernel void k(%s", other_images(GENERAL));
    for (size_t n = 0; n < COUNT(shapes); n++) fprintf(text, "%s image%zu, ", shapes[n].name, n);
    fputs("uint shape, sampler_t sampler, global float4 *places, global float4 *colours) {\n"
          "    size_t i = get_global_id(0);\n",
          text);
    for (size_t n = 0; n < COUNT(shapes); n++)
        if (takes_samplers(&shapes[n]))
            fprintf(text, "    if (shape == %zu) colours[i] = read_imagef(image%zu, sampler, places[i].%s);\n", n, n,
                    shapes[n].coordinate);
    fputs("}\n", text);
    fclose(text);
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0");
    free(source);
    return kernel;
}

// The arguments for the shapes that are not read need an image all the same.
static void set_image_of_each_shape(cl_kernel kernel, const Image *image, Image spares[COUNT(shapes)]) {
    for (cl_uint n = 0; n < COUNT(shapes); n++) {
        spares[n] = make_padded_image(&shapes[n], usual_format(&shapes[n]));
        ARG(kernel, WEFT_SPECIALISED_HANDLES + n, (&shapes[n] == image->shape ? image : &spares[n])->memory);
    }
    ARG(kernel, WEFT_SPECIALISED_HANDLES + COUNT(shapes), (cl_uint)(image->shape - shapes));
}

void run_access_with(cl_kernel kernel, const Image *image, cl_sampler sampler, size_t count, const Quad *at,
                     Quad *colours) {
    cl_mem other = NEW(clCreateImage2D, context, 0, &(cl_image_format){CL_R, CL_FLOAT}, 1, 1, 0, NULL);
    cl_mem places = make_buffer(count * sizeof *at, at), results = make_buffer(count * sizeof *colours, colours);
    cl_uint first = INFO(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS) - 4;
    for (cl_uint i = 0; i < first && i < WEFT_SPECIALISED_HANDLES; i++) ARG(kernel, i, other);
    Image spares[COUNT(shapes)];
    bool takes_any_shape = first > WEFT_SPECIALISED_HANDLES;
    if (takes_any_shape)
        set_image_of_each_shape(kernel, image, spares);
    else
        ARG(kernel, first, image->memory);
    ARG(kernel, first + 1, sampler);
    ARG(kernel, first + 2, places);
    ARG(kernel, first + 3, results);
    launch(kernel, count, 0);
    read_buffer(results, colours, count * sizeof *colours);
    for (size_t n = 0; takes_any_shape && n < COUNT(shapes); n++) release_image(&spares[n]);
    OK(clReleaseMemObject(results));
    OK(clReleaseMemObject(places));
    OK(clReleaseMemObject(other));
}

void run_access(cl_kernel kernel, const Image *image, Sampler sampler, size_t count, const Quad *at, Quad *colours) {
    cl_sampler handle = NEW(clCreateSampler, context, sampler.normalised, sampler.addressing, sampler.filter);
    run_access_with(kernel, image, handle, count, at, colours);
    OK(clReleaseSampler(handle));
}

Colour to_colour(Quad quad, ColourKind kind) {
    Colour colour;
    for (int c = 0; c < 4; c++)
        colour.c[c] = kind == REALS ? quad.f[c] : kind == SIGNED_INTEGERS ? (double)quad.i[c] : (double)quad.u[c];
    return colour;
}

void expect_colour(const Image *image, Quad got, Colour want, double tolerance, const char *where) {
    Colour colour = to_colour(got, colour_kind(image->format));
    for (int c = 0; c < (image->shape->depth ? 1 : 4); c++)
        CHECK(fabs(colour.c[c] - want.c[c]) <= tolerance, "%s, order %#x, type %#x, %s: component %d is %.9g, not %.9g",
              image->shape->name, image->format.image_channel_order, image->format.image_channel_data_type, where, c,
              colour.c[c], want.c[c]);
}

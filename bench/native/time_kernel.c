// time_kernel FILE.cl [PREFIX] builds and times a kernel file, prints the times as JSON, and saves each output of the
// first launch as PREFIX.N. The file holds one kernel, named k, and these lines say how to launch it:
//
//     //! global X [Y [Z]]           the global size, and likewise "local"
//     //! options ...                build options
//     //! arg in TYPE COUNT [BOUND]  a random buffer of uchar, int, uint, float or double. Reals lie in [0, 1), and
//                                    int and uint below the bound
//     //! arg out TYPE COUNT         a zeroed buffer, which is compared after the first launch
//     //! arg image TYPE W H [D]     an RGBA image of uchar or float, and likewise "outimage"
//     //! arg int VALUE              a scalar, and likewise "float". "local" takes a size in bytes
//     //! tolerance ERROR SHARE      the allowed error, and the share of elements that may exceed it. For reals it is
//                                    relative to the element's size plus the mean size. The default is 1e-4 for reals
//                                    and 0 for integers
//     //! sweep N                    getting ready includes a launch of 64 groups at each local size up to N
#include "bench/native/host.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OUTPUT_LIMIT = 16, FEWEST_LAUNCHES = 3, MOST_LAUNCHES = 200, TIMED_MS = 150, GROUPS_IN_SWEEP = 64 };

typedef struct Output {
    cl_mem memory;
    size_t size;
    size_t region[3]; // zeros for a buffer
} Output;

typedef struct Run {
    Host host;
    cl_kernel kernel;
    Output outputs[OUTPUT_LIMIT];
    size_t output_count;
    uint64_t random_state;
} Run;

static char *read_source(const char *path) {
    FILE *file = fopen(path, "r");
    char *source = NULL;
    if (!file || getdelim(&source, &(size_t){0}, 0, file) < 0) fail("cannot read %s: %m", path);
    (void)fclose(file);
    return source;
}

// The rest of the first line that holds the label, or NULL.
static char *find_line(const char *source, const char *label) {
    const char *start = strstr(source, label);
    if (!start) return NULL;
    start += strlen(label);
    return strndup(start, strcspn(start, "\n"));
}

static cl_uint read_numbers(const char *text, size_t numbers[3]) {
    cl_uint count = 0;
    for (char *end; text && count < 3; text = end) {
        size_t number = strtoul(text, &end, 10);
        if (end == text) break;
        numbers[count++] = number;
    }
    return count;
}

static size_t size_of(const char *type) { return !strcmp(type, "uchar") ? 1 : !strcmp(type, "double") ? 8 : 4; }

// Reals are uniform in [0, 1). Integers lie below the bound, or anywhere if it is 0.
static void fill_randomly(Run *run, void *data, const char *type, size_t count, uint32_t bound) {
    bool is_real = !strcmp(type, "float") || !strcmp(type, "double");
    size_t size = size_of(type);
    for (size_t i = 0; i < count; i++) {
        run->random_state = run->random_state * 6364136223846793005U + 1442695040888963407U;
        uint32_t bits = run->random_state >> 32;
        if (size == 1)
            ((uint8_t *)data)[i] = bits >> 24;
        else if (size == 8)
            ((double *)data)[i] = bits * 0x1p-32;
        else if (is_real)
            ((float *)data)[i] = (bits >> 8) * 0x1p-24F;
        else
            ((uint32_t *)data)[i] = bound ? bits % bound : bits;
    }
}

static cl_mem make_image(const Host *host, const char *type, const size_t size[3], void *data, cl_int *error) {
    cl_image_format format = {CL_RGBA, size_of(type) == 1 ? CL_UNORM_INT8 : CL_FLOAT};
    cl_image_desc shape = {.image_type = size[2] > 1 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D,
                           .image_width = size[0],
                           .image_height = size[1],
                           .image_depth = size[2]};
    return clCreateImage(host->context, CL_MEM_COPY_HOST_PTR, &format, &shape, data, error);
}

static cl_mem make_memory(Run *run, const char *kind, const char *type, const char *sizes) {
    size_t n[3] = {0, 0, 1};
    read_numbers(sizes, n);
    bool is_image = strstr(kind, "image"), is_output = !strncmp(kind, "out", 3);
    size_t count = is_image ? 4 * n[0] * n[1] * n[2] : n[0], size = count * size_of(type);
    void *data = calloc(1, size);
    if (!data) fail("out of memory");
    if (!is_output) fill_randomly(run, data, type, count, is_image ? 0 : n[1]);
    cl_int error;
    cl_mem memory = is_image ? make_image(&run->host, type, n, data, &error)
                             : clCreateBuffer(run->host.context, CL_MEM_COPY_HOST_PTR, size, data, &error);
    check(error, "making a buffer or an image");
    free(data);
    if (!is_output) return memory;
    if (run->output_count == OUTPUT_LIMIT) fail("more than %d outputs", OUTPUT_LIMIT);
    run->outputs[run->output_count++] = (Output){memory, size, {is_image ? n[0] : 0, n[1], n[2]}};
    return memory;
}

static cl_int set_argument(Run *run, cl_uint index, char *line) {
    const char *kind = strsep(&line, " "), *value = strsep(&line, " ");
    if (!value) fail("argument %u is incomplete", index);
    if (!strcmp(kind, "int")) return clSetKernelArg(run->kernel, index, 4, &(cl_int){strtol(value, NULL, 10)});
    if (!strcmp(kind, "float")) return clSetKernelArg(run->kernel, index, 4, &(cl_float){strtof(value, NULL)});
    if (!strcmp(kind, "local")) return clSetKernelArg(run->kernel, index, strtoul(value, NULL, 10), NULL);
    return clSetKernelArg(run->kernel, index, sizeof(cl_mem), &(cl_mem){make_memory(run, kind, value, line)});
}

static void save_output(const Host *host, const Output *output, const char *prefix, size_t index) {
    void *data = malloc(output->size);
    char *path = NULL;
    if (!data || asprintf(&path, "%s.%zu", prefix, index) < 0) fail("out of memory");
    if (output->region[0])
        CHECK(clEnqueueReadImage(host->queue, output->memory, CL_TRUE, (size_t[3]){0}, output->region, 0, 0, data, 0,
                                 NULL, NULL));
    else
        CHECK(clEnqueueReadBuffer(host->queue, output->memory, CL_TRUE, 0, output->size, data, 0, NULL, NULL));
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, output->size, file) != output->size || fclose(file)) fail("cannot write %s: %m", path);
    free(path);
    free(data);
}

static double sweep_local_sizes_ms(const Run *run, size_t largest) {
    double total = 0;
    for (size_t size = 1; size <= largest; size++)
        total += launch_ms(&run->host, run->kernel, &(Grid){1, {size * GROUPS_IN_SWEEP}, {size}});
    return total;
}

static double steady_launch_ms(const Run *run, const Grid *grid) {
    double times[MOST_LAUNCHES], spent = 0;
    size_t count = 0;
    while (count < FEWEST_LAUNCHES || (count < MOST_LAUNCHES && spent < TIMED_MS))
        spent += times[count++] = launch_ms(&run->host, run->kernel, grid);
    return median(times, count);
}

int main(int argc, char **argv) {
    if (argc < 2) fail("usage: time_kernel FILE.cl [PREFIX]");
    const char *source = read_source(argv[1]);
    Grid grid = {0};
    size_t sweep[3] = {0};
    grid.dimensions = read_numbers(find_line(source, "//! global "), grid.global);
    read_numbers(find_line(source, "//! local "), grid.local);
    read_numbers(find_line(source, "//! sweep "), sweep);
    if (!grid.dimensions) fail("%s has no global size", argv[1]);

    double start = now_ms();
    Run run = {.host = open_host(), .random_state = 1};
    run.kernel = build_kernel(&run.host, source, find_line(source, "//! options "));
    double ready_ms = now_ms() - start;
    cl_uint index = 0;
    for (const char *rest = source; (rest = strstr(rest, "//! arg ")); rest++)
        CHECK(set_argument(&run, index++, find_line(rest, "//! arg ")));

    ready_ms += sweep_local_sizes_ms(&run, sweep[0]);
    double first_ms = launch_ms(&run.host, run.kernel, &grid);
    for (size_t i = 0; argc > 2 && i < run.output_count; i++) save_output(&run.host, &run.outputs[i], argv[2], i);
    double run_ms = steady_launch_ms(&run, &grid);
    // What a driver defers to the first launch is part of getting ready.
    if (first_ms > run_ms) ready_ms += first_ms - run_ms;
    printf("{\"ready_ms\": %.3f, \"run_ms\": %.4f}\n", ready_ms, run_ms);
}

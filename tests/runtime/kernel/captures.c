// Tests the driver's side of capturing, in a program that the sanitizers can watch: launches from several threads and
// from command buffers, and every layout of image. `weftcl replay` judges the files.
// tests/tools/weftcl/replay_test.py tests the rest.
#include "tests/harness/commands.h"
#include "tests/harness/programs.h"

#include <pthread.h>
#include <unistd.h>

enum { ITEMS = 8, THREADS = 4, LAUNCHES = 5 };

static void start_capturing(void) {
    assert_int_equal(chdir(scratch_folder()), 0);
    start_opencl();
}

#define CAPTURE_TEST(name) PROCESS_TEST(name, "WEFTCL_CAPTURE=out", "WEFTCL_CAPTURE_LAUNCHES=1-")

// Runs `weftcl replay` on all the captures, and counts those whose outputs match. It must succeed. The command leaves
// its memory for the system to free, which is no leak.
static size_t count_matches(void) {
    // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor): no outside text
    assert_int_equal(system("WEFTCL_CAPTURE= ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 '" TEST_WEFTCL
                            "' replay --json -n1 out/* >replayed"),
                     0);
    char *output = read_file("replayed", NULL);
    size_t count = count_occurrences(output, "\"result\": \"match\"");
    free(output);
    return count;
}

static void *launch_repeatedly(void *kernel) {
    cl_command_queue own = make_queue(0);
    for (int i = 0; i < LAUNCHES; i++)
        OK(clEnqueueNDRangeKernel(own, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL));
    OK(clFinish(own));
    OK(clReleaseCommandQueue(own));
    return NULL;
}

static cl_kernel make_counter(void) {
    cl_kernel kernel = kernel_for_test(RAMP("o[i] + 1"), NULL);
    ARG(kernel, 0, release_later(make_buffer(ITEMS * sizeof(cl_uint), NULL)));
    return kernel;
}

CAPTURE_TEST(threads_share_the_numbers_of_a_kernel) {
    start_capturing();
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, launch_repeatedly, make_counter()), 0);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    assert_int_equal(access("out/k-20.weftcap", R_OK), 0);
    assert_int_equal(count_matches(), THREADS * LAUNCHES);
}

CAPTURE_TEST(each_run_of_a_command_buffer_is_a_launch) {
    start_capturing();
    cl_command_buffer_khr commands = NEW(EXTENSION(clCreateCommandBufferKHR), 1, &queue, NULL);
    OK(EXTENSION(clCommandNDRangeKernelKHR)(commands, NULL, NULL, make_counter(), 1, NULL, &(size_t){ITEMS}, NULL, 0,
                                            NULL, NULL, NULL));
    OK(EXTENSION(clFinalizeCommandBufferKHR)(commands));
    for (int i = 0; i < 2; i++) {
        OK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
        OK(clFinish(queue));
    }
    OK(EXTENSION(clReleaseCommandBufferKHR)(commands));
    assert_int_equal(count_matches(), 2);
}

static cl_mem make_image(cl_image_desc description, void *pixels) {
    return release_later(NEW(clCreateImage, context, pixels ? CL_MEM_COPY_HOST_PTR : 0,
                             &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &description, pixels));
}

CAPTURE_TEST(images_of_every_layout) {
    start_capturing();
    cl_kernel kernel = kernel_for_test(
        SOURCE(kernel void k(global float4 * o, image1d_t line, image1d_buffer_t buffer, image1d_array_t lines,
                             image2d_array_t planes, image2d_t levels, sampler_t sampler) {
            int i = get_global_id(0);
            o[i] = read_imagef(line, i) + read_imagef(buffer, i) + read_imagef(lines, (int2)(i, 2)) +
                   read_imagef(planes, (int4)(i, 1, 2, 0)) + read_imagef(levels, sampler, (float2)(0.5f), i / 4.0f);
        }),
        "-cl-std=CL2.0");
    unsigned char pixels[1024];
    fill_with_noise(pixels, sizeof pixels, 1);
    cl_mem buffer = release_later(make_buffer(sizeof pixels, pixels));
    cl_mem levels = make_image(
        (cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 4, .num_mip_levels = 3},
        NULL);
    for (size_t level = 0; level < 3; level++)
        OK(clEnqueueWriteImage(queue, levels, CL_TRUE, (size_t[]){0, 0, level}, (size_t[]){8 >> level, 4 >> level, 1},
                               0, 0, pixels + 200 * level, 0, NULL, NULL));
    const cl_sampler_properties properties[] = {CL_SAMPLER_MIP_FILTER_MODE, CL_FILTER_LINEAR, CL_SAMPLER_LOD_MAX, 1, 0};
    cl_sampler sampler = NEW(clCreateSamplerWithProperties, context, properties);
    ARG(kernel, 0, release_later(make_buffer(ITEMS * sizeof(cl_float4), NULL)));
    ARG(kernel, 1, make_image((cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = ITEMS}, pixels));
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = ITEMS, .buffer = buffer};
    ARG(kernel, 2, make_image(description, NULL));
    description = (cl_image_desc){
        .image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = ITEMS, .image_array_size = 3, .image_row_pitch = 48};
    ARG(kernel, 3, make_image(description, pixels));
    description.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
    description.image_height = 2;
    ARG(kernel, 4, make_image(description, pixels));
    ARG(kernel, 5, levels);
    ARG(kernel, 6, sampler);
    launch(kernel, ITEMS, 0);

    ARG(kernel, 0, buffer);
    begin_capture(STDERR_FILENO);
    launch(kernel, 1, 0);
    EXPECT_CONTAINS((char *)free_later(end_capture()),
                    "not captured: an image shares its pixels with another argument");
    OK(clReleaseSampler(sampler));
    assert_int_equal(count_matches(), 1);
}

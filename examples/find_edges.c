// An ordinary OpenCL program: shows the device, draws a picture, finds its edges with a Sobel kernel, checks them
// against the same filter in C, and saves the picture beside its edges as a PNG file.
#include <CL/cl.h>
#include <math.h>
#include <stb/stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 512, CHANNELS = 4, ALPHA = 3, DISCS = 120 };

// The picture is the left half and its edges are the right half.
static unsigned char canvas[SIDE][2 * SIDE][CHANNELS];

static const char *kernel_source =
    "constant sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
    "\n"
    "kernel void sobel(read_only image2d_t picture, write_only image2d_t edges) {\n"
    "    int2 centre = (int2)(get_global_id(0), get_global_id(1));\n"
    "    float3 across = 0, down = 0;\n"
    "    for (int y = -1; y <= 1; y++)\n"
    "        for (int x = -1; x <= 1; x++) {\n"
    "            float3 colour = read_imagef(picture, sampler, centre + (int2)(x, y)).xyz;\n"
    "            across += colour * (float)(y ? x : 2 * x);\n"
    "            down += colour * (float)(x ? y : 2 * y);\n"
    "        }\n"
    "    write_imagef(edges, centre, (float4)(sqrt(across * across + down * down), 1));\n"
    "}\n";

static void check(cl_int status, const char *action) {
    if (status == CL_SUCCESS) return;
    fprintf(stderr, "Cannot %s: OpenCL error %d\n", action, status);
    exit(EXIT_FAILURE);
}

static cl_device_id choose_device(void) {
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");

    char platform_name[256], device_name[256];
    cl_uint units, lanes;
    check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL), "get a name");
    check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof device_name, device_name, NULL), "get a name");
    check(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL), "count the units");
    check(clGetDeviceInfo(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof lanes, &lanes, NULL), "count the lanes");
    printf("Platform: %s\nDevice:   %s, %u compute units, native float width %u\n", platform_name, device_name, units,
           lanes);
    return device;
}

// Overlapping discs along a sunflower's spiral.
static void draw_picture(void) {
    const float golden_angle = 2.39996F;
    for (int disc = 0; disc < DISCS; disc++) {
        float angle = golden_angle * disc, distance = 20 * sqrtf(disc), radius = 10 + disc / 7.0F;
        float centre_x = SIDE / 2.0F + distance * cosf(angle), centre_y = SIDE / 2.0F + distance * sinf(angle);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++) {
                canvas[y][x][ALPHA] = 255;
                if ((x - centre_x) * (x - centre_x) + (y - centre_y) * (y - centre_y) > radius * radius) continue;
                for (int channel = 0; channel < ALPHA; channel++)
                    canvas[y][x][channel] = 128 + 127 * sinf(angle + 2.1F * channel);
            }
    }
}

static cl_kernel build_kernel(cl_context context, cl_device_id device) {
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &kernel_source, NULL, &status);
    check(status, "load the kernel's source");
    status = clBuildProgram(program, 1, &device, "", NULL, NULL);
    char log[4096];
    if (status && !clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL))
        fputs(log, stderr);
    check(status, "build the program");
    cl_kernel kernel = clCreateKernel(program, "sobel", &status);
    check(status, "create the kernel");
    clReleaseProgram(program);
    return kernel;
}

static void find_edges(cl_device_id device) {
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "create a context");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "create a queue");
    cl_kernel kernel = build_kernel(context, device);

    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
    cl_mem picture = clCreateImage(context, CL_MEM_READ_ONLY, &format, &shape, NULL, &status);
    check(status, "create an image");
    cl_mem edges = clCreateImage(context, CL_MEM_WRITE_ONLY, &format, &shape, NULL, &status);
    check(status, "create an image");

    const size_t origin[3] = {0}, size[3] = {SIDE, SIDE, 1}, pitch = sizeof canvas[0];
    check(clEnqueueWriteImage(queue, picture, CL_FALSE, origin, size, pitch, 0, canvas, 0, NULL, NULL), "write");
    check(clSetKernelArg(kernel, 0, sizeof picture, &picture), "set an argument");
    check(clSetKernelArg(kernel, 1, sizeof edges, &edges), "set an argument");
    check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, size, NULL, 0, NULL, NULL), "launch the kernel");
    check(clEnqueueReadImage(queue, edges, CL_TRUE, origin, size, pitch, 0, canvas[0][SIDE], 0, NULL, NULL), "read");

    clReleaseMemObject(edges);
    clReleaseMemObject(picture);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

static int clamp_to_edge(int coordinate) { return coordinate < 0 ? 0 : coordinate < SIDE ? coordinate : SIDE - 1; }

static double expected_edge(int centre_x, int centre_y, int channel) {
    if (channel == ALPHA) return 255;
    int across = 0, down = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) {
            int colour = canvas[clamp_to_edge(centre_y + y)][clamp_to_edge(centre_x + x)][channel];
            across += colour * (y ? x : 2 * x);
            down += colour * (x ? y : 2 * y);
        }
    return fmin(hypot(across, down), 255);
}

static int count_wrong_values(void) {
    const double allowed_error = 0.6; // The specification's bound for writing a normalised channel.
    int wrong = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            for (int channel = 0; channel < CHANNELS; channel++)
                wrong += fabs(canvas[y][SIDE + x][channel] - expected_edge(x, y, channel)) > allowed_error;
    return wrong;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "Usage: %s OUTPUT.png\n", argv[0]);
        return 2;
    }
    cl_device_id device = choose_device();
    draw_picture();
    find_edges(device);

    if (!stbi_write_png(argv[1], 2 * SIDE, SIDE, CHANNELS, canvas, sizeof canvas[0])) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    printf("Wrote:    %s\n", argv[1]);
    int wrong = count_wrong_values();
    if (wrong) {
        fprintf(stderr, "%d values differ from the same filter in C\n", wrong);
        return EXIT_FAILURE;
    }
    printf("Checked:  all %d pixels match the same filter in C\n", SIDE * SIDE);
    return EXIT_SUCCESS;
}

// OpenCL under MPI: each rank integrates its share of 4 / (1 + x * x) on its own cores, and the shares add up to pi.
//     mpirun --bind-to core -n 2 mpi_pi
#include <CL/cl.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS_PER_RANK = 4096, STEPS_PER_ITEM = 4096 };

static const char *kernel_source =
    "kernel void integrate(global double *sums, int rank, int rank_count, int steps) {\n"
    "    double items = get_global_size(0), width = 1 / (rank_count * items * steps), sum = 0;\n"
    "    for (int step = 0; step < steps; step++) {\n"
    "        double x = ((rank * items + get_global_id(0)) * steps + step + 0.5) * width;\n"
    "        sum += 4 / (1 + x * x);\n"
    "    }\n"
    "    sums[get_global_id(0)] = sum * width;\n"
    "}\n";

static void check(cl_int status, const char *action) {
    if (status == CL_SUCCESS) return;
    fprintf(stderr, "Cannot %s: OpenCL error %d\n", action, status);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

// A rank needs to choose nothing: its device is the cores that it is bound to.
static cl_device_id find_device(int rank) {
    cl_platform_id platform;
    cl_device_id device;
    char name[256];
    cl_uint units;
    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL), "get a name");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
    check(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL), "count the units");
    printf("Rank %d: %s, compute units: %u\n", rank, name, units);
    return device;
}

static cl_kernel build_kernel(cl_context context) {
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &kernel_source, NULL, &status);
    check(status, "create the program");
    check(clBuildProgram(program, 0, NULL, "", NULL, NULL), "build the program");
    cl_kernel kernel = clCreateKernel(program, "integrate", &status);
    check(status, "create the kernel");
    clReleaseProgram(program);
    return kernel;
}

static double integrate_share(cl_device_id device, int rank, int rank_count) {
    static double sums[ITEMS_PER_RANK];
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "create a context");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "create a queue");
    cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof sums, NULL, &status);
    check(status, "create a buffer");

    cl_kernel kernel = build_kernel(context);
    const cl_int numbers[] = {rank, rank_count, STEPS_PER_ITEM};
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "pass the buffer");
    for (cl_uint i = 0; i < 3; i++) check(clSetKernelArg(kernel, 1 + i, sizeof *numbers, &numbers[i]), "pass a number");
    const size_t items = ITEMS_PER_RANK;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL), "launch the kernel");
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof sums, sums, 0, NULL, NULL), "read the sums");

    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    double share = 0;
    for (int i = 0; i < ITEMS_PER_RANK; i++) share += sums[i];
    return share;
}

int main(int argc, char **argv) {
    int rank, rank_count;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    double share = integrate_share(find_device(rank), rank, rank_count), pi;
    MPI_Allreduce(&share, &pi, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) printf("Pi is %.12f\n", pi);
    MPI_Finalize();
    return fabs(pi - M_PI) < 1e-12 ? EXIT_SUCCESS : EXIT_FAILURE;
}

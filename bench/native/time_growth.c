// Measures whether a driver's cost per object grows with their number. For each kind of object, it prints the processor
// time for N and for ten times N of them, all alive at once.
// Usage: time_growth [NAME]
#include "bench/native/host.h"

#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { GROWTH = 10, ROUNDS = 3, WORD = sizeof(cl_int), SPACING = 128 };

static const char source[] = "kernel void k(global int *a) { a[get_global_id(0)] += 1; }";
static Host host;
static cl_kernel kernel;
static cl_mem word;
static void **made;

#define MAKE(create, ...)                                                                                              \
    ({                                                                                                                 \
        cl_int error;                                                                                                  \
        void *object = create(__VA_ARGS__, &error);                                                                    \
        check(error, #create);                                                                                         \
        object;                                                                                                        \
    })

static void open_gate(cl_event gate, cl_command_queue queue) {
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(queue));
    CHECK(clReleaseEvent(gate));
}

static void launch_behind_a_gate(cl_command_queue queue, size_t count) {
    cl_event gate = MAKE(clCreateUserEvent, host.context);
    for (size_t i = 0; i < count; i++)
        CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 1, &gate, NULL));
    open_gate(gate, queue);
}

static void commands_in_order(size_t count) { launch_behind_a_gate(host.queue, count); }

static cl_command_queue unordered_queue(void) {
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    return MAKE(clCreateCommandQueueWithProperties, host.context, host.device, properties);
}

static void commands_out_of_order(size_t count) {
    cl_command_queue queue = unordered_queue();
    launch_behind_a_gate(queue, count);
    CHECK(clReleaseCommandQueue(queue));
}

static void barriers(size_t count) {
    cl_command_queue queue = unordered_queue();
    cl_event gate = MAKE(clCreateUserEvent, host.context);
    for (size_t i = 0; i < count; i++) {
        CHECK(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
        CHECK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    }
    open_gate(gate, queue);
    CHECK(clReleaseCommandQueue(queue));
}

static void events_in_one_wait_list(size_t count) {
    for (size_t i = 0; i < count; i++) made[i] = MAKE(clCreateUserEvent, host.context);
    CHECK(clEnqueueMarkerWithWaitList(host.queue, count, (cl_event *)made, NULL));
    for (size_t i = 0; i < count; i++) CHECK(clSetUserEventStatus(made[i], CL_COMPLETE));
    CHECK(clWaitForEvents(count, (cl_event *)made));
    for (size_t i = 0; i < count; i++) CHECK(clReleaseEvent(made[i]));
    CHECK(clFinish(host.queue));
}

static void CL_CALLBACK ignore(cl_event event, cl_int status, void *data) { (void)event, (void)status, (void)data; }

static void callbacks_on_one_event(size_t count) {
    cl_event gate = MAKE(clCreateUserEvent, host.context);
    for (size_t i = 0; i < count; i++)
        CHECK(clSetEventCallback(gate, i % 2 ? CL_COMPLETE : CL_SUBMITTED, ignore, NULL));
    open_gate(gate, host.queue);
}

static void queues(size_t count) {
    for (size_t i = 0; i < count; i++) made[i] = unordered_queue();
    for (size_t i = 0; i < count; i++) CHECK(clReleaseCommandQueue(made[i]));
}

static void fill_and_release(size_t count) {
    for (size_t i = 0; i < count; i++) CHECK(clEnqueueFillBuffer(host.queue, made[i], "", 1, 0, WORD, 0, NULL, NULL));
    CHECK(clFinish(host.queue));
    for (size_t i = 0; i < count; i++) CHECK(clReleaseMemObject(made[i]));
}

static void buffers(size_t count) {
    for (size_t i = 0; i < count; i++) made[i] = MAKE(clCreateBuffer, host.context, 0, WORD, NULL);
    fill_and_release(count);
}

static void sub_buffers(size_t count) {
    cl_mem whole = MAKE(clCreateBuffer, host.context, 0, count * SPACING, NULL);
    for (size_t i = 0; i < count; i++)
        made[i] =
            MAKE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){i * SPACING, WORD});
    fill_and_release(count);
    CHECK(clReleaseMemObject(whole));
}

static void mappings_of_one_buffer(size_t count) {
    cl_mem whole = MAKE(clCreateBuffer, host.context, 0, count * WORD, NULL);
    for (size_t i = 0; i < count; i++)
        made[i] = MAKE(clEnqueueMapBuffer, host.queue, whole, CL_TRUE, CL_MAP_WRITE, i * WORD, WORD, 0, NULL, NULL);
    for (size_t i = 0; i < count; i++) CHECK(clEnqueueUnmapMemObject(host.queue, whole, made[i], 0, NULL, NULL));
    CHECK(clFinish(host.queue));
    CHECK(clReleaseMemObject(whole));
}

static void shared_allocations(size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(made[i] = clSVMAlloc(host.context, 0, WORD, 0))) fail("clSVMAlloc failed");
    for (size_t i = 0; i < count; i++) CHECK(clEnqueueSVMMemFill(host.queue, made[i], "", 1, WORD, 0, NULL, NULL));
    CHECK(clFinish(host.queue));
    for (size_t i = 0; i < count; i++) clSVMFree(host.context, made[i]);
}

// The programs come from the cache, so this measures the driver and not the compiler.
static void programs(size_t count) {
    for (size_t i = 0; i < count; i++) {
        made[i] = build_kernel(&host, source, "");
        CHECK(clSetKernelArg(made[i], 0, sizeof word, &word));
        launch_ms(&host, made[i], &(Grid){1, {1}, {0}});
    }
    for (size_t i = 0; i < count; i++) {
        cl_program program;
        CHECK(clGetKernelInfo(made[i], CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
        CHECK(clReleaseKernel(made[i]));
        CHECK(clReleaseProgram(program));
    }
}

typedef struct Case {
    const char *name;
    void (*run)(size_t count);
    size_t count;
} Case;

static const Case cases[] = {
#define CASE(name, count) {#name, name, count}
    CASE(commands_in_order, 20000),
    CASE(commands_out_of_order, 20000),
    CASE(barriers, 20000),
    CASE(events_in_one_wait_list, 20000),
    CASE(callbacks_on_one_event, 20000),
    CASE(queues, 20000),
    CASE(buffers, 20000),
    CASE(sub_buffers, 20000),
    CASE(mappings_of_one_buffer, 20000),
    CASE(shared_allocations, 20000),
    CASE(programs, 100),
    CASE(programs, 1000),
};

static double processor_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static double least_ms(void (*run)(size_t), size_t count) {
    double least = INFINITY;
    made = calloc(count, sizeof *made);
    if (!made) fail("out of memory");
    for (int round = 0; round < ROUNDS; round++) {
        malloc_trim(0); // or only the larger count would pay for fresh pages
        double start = processor_ms();
        run(count);
        double spent = processor_ms() - start;
        if (spent < least) least = spent;
    }
    free(made);
    return least;
}

static void print_row(const Case *chosen) {
    host = open_host();
    kernel = build_kernel(&host, source, "");
    word = MAKE(clCreateBuffer, host.context, 0, WORD, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof word, &word));
    double few = least_ms(chosen->run, chosen->count), many = least_ms(chosen->run, GROWTH * chosen->count);
    printf("| `%s` | %zu | %.1f | %.1f | %.1f |\n", chosen->name, chosen->count, few, many, many / few);
}

// The heap that one case leaves slows the smaller count of the next, which would flatter its ratio.
static void print_row_from_new_process(const Case *chosen) {
    (void)fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        print_row(chosen);
        exit(EXIT_SUCCESS);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status) fail("%s failed", chosen->name);
}

int main(int argc, char **argv) {
    printf("| Objects | N | N, ms | %d N, ms | Ratio |\n|---|--:|--:|--:|--:|\n", GROWTH);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (argc == 1 || !strcmp(argv[1], cases[i].name)) print_row_from_new_process(&cases[i]);
}

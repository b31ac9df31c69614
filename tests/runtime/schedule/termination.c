// Tests cl_khr_terminate_context: it must stop kernels that would never end, and fail the commands that are queued.
#include "tests/harness/commands.h"

#include <pthread.h>

static void restart_terminable(void) { restart_opencl_with(CL_CONTEXT_TERMINATE_KHR, CL_TRUE); }

static void terminate(void) { OK(EXTENSION(clTerminateContextKHR)(context)); }

// The fixture ends with clFinish, which needs a living context.
static void restart_unterminated(void) { restart_opencl_with(CL_CONTEXT_TERMINATE_KHR, CL_FALSE); }

static cl_command_queue make_default_device_queue(void) {
    const cl_queue_properties list[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        0};
    return NEW(clCreateCommandQueueWithProperties, context, device, list);
}

static void CL_CALLBACK count_terminated(cl_event event, cl_int status, void *counter) {
    (void)event;
    *(atomic_int *)counter += status == CL_CONTEXT_TERMINATED_KHR;
}

TEST(a_context_must_ask_for_it) {
    assert_int_equal(DEVICE_INFO(cl_bitfield, CL_DEVICE_TERMINATE_CAPABILITY_KHR),
                     CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR);
    EXPECT(EXTENSION(clTerminateContextKHR)(context), CL_INVALID_OPERATION);
    EXPECT(EXTENSION(clTerminateContextKHR)((cl_context)queue), CL_INVALID_CONTEXT);
    EXPECT_REFUSED(CL_INVALID_PROPERTY, clCreateContext, (cl_context_properties[]){CL_CONTEXT_TERMINATE_KHR, 2, 0}, 1,
                   &device, NULL, NULL);
}

TEST(the_numbers_of_older_headers_work_too) {
    assert_int_equal(DEVICE_INFO(cl_bitfield, 0x200F), CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR);
    restart_opencl_with(0x2010, CL_TRUE);
    terminate();
    restart_unterminated();
}

TEST(kernels_run_as_usual_until_termination) {
    restart_terminable();
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *out) {
                                        int sum = 0;
                                        for (int i = 0; i < get_global_id(0); i++) sum += i * (i & 1);
                                        out[get_global_id(0)] = work_group_reduce_add(sum);
                                    }),
                                    "-cl-std=CL3.0");
    int got[256], want[4] = {0};
    for (int i = 0; i < 256; i++) want[i / 64] += i / 2 * (i / 2);
    run_kernel(kernel, 256, 64, got, sizeof got);
    EXPECT_EACH(got, 256, want[i / 64]);
    OK(clReleaseKernel(kernel));
}

// Checks that termination stops a kernel whose body would not end. The body must set words[0], and may change words[1].
static void expect_stopped(const char *body, size_t items) {
    restart_terminable();
    char *source = format_text("kernel void k(volatile global int *words, int zero) { atomic_or(words, 1); %s }", body);
    cl_kernel kernel = build_kernel(source, "-cl-std=CL2.0");
    cl_command_queue on_device = make_default_device_queue();
    atomic_int words[2] = {0}, heard = 0;
    OK(clSetKernelArgSVMPointer(kernel, 0, words));
    ARG(kernel, 1, 0);
    cl_event running;
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &(size_t){64}, 0, NULL, &running));
    OK(clSetEventCallback(running, CL_COMPLETE, count_terminated, &heard));
    await_count(&words[0], 1);
    pause_briefly();

    terminate();
    int last = words[1];
    assert_int_equal(event_status(running), CL_CONTEXT_TERMINATED_KHR);
    await_count(&heard, 1);
    pause_briefly();
    assert_int_equal(words[1], last);
    OK(clReleaseEvent(running));
    OK(clReleaseKernel(kernel));
    OK(clReleaseCommandQueue(on_device));
    free(source);
    restart_unterminated();
}

TEST(an_endless_loop_stops) { expect_stopped("for (;;) atomic_inc(words + 1);", 256); }

TEST(a_loop_that_few_lanes_take_stops) {
    expect_stopped("if (get_local_id(0) == 5) for (uint x = 1; x != zero; x |= 1, x *= 3) atomic_inc(words + 1);", 64);
}

TEST(a_loop_around_a_barrier_stops) {
    expect_stopped("while (!zero) { barrier(CLK_LOCAL_MEM_FENCE); atomic_inc(words + 1); }", 256);
}

TEST(waiting_for_memory_stops) { expect_stopped("while (atomic_add(words + 1, 0) == 0) {}", 128); }

TEST(a_vast_grid_stops) { expect_stopped("atomic_inc(words + 1);", (size_t)1 << 46); }

TEST(an_endless_chain_of_children_stops) {
    restart_terminable();
    cl_command_queue on_device = make_default_device_queue();
    cl_kernel kernel = build_kernel("kernel void k(global int *count) { atomic_inc(count);"
                                    "enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ k(count); }); }",
                                    "-cl-std=CL2.0");
    atomic_int count = 0;
    OK(clSetKernelArgSVMPointer(kernel, 0, &count));
    cl_event running;
    OK(clEnqueueTask(queue, kernel, 0, NULL, &running));
    while (count < 10) pause_briefly();
    terminate();
    assert_int_equal(event_status(running), CL_CONTEXT_TERMINATED_KHR);
    OK(clReleaseEvent(running));
    OK(clReleaseKernel(kernel));
    OK(clReleaseCommandQueue(on_device));
    restart_unterminated();
}

TEST(a_child_kernel_stops) {
    expect_stopped(
        "if (!get_global_id(0)) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(9),"
        "^{ for (;;) atomic_inc(words + 1); });",
        64);
}

static bool can_terminate(void) { return EXTENSION(clTerminateContextKHR)(context) == CL_SUCCESS; }

TEST(a_forked_child_does_not_wait_for_its_parents_kernel) {
    restart_terminable();
    cl_kernel kernel = build_kernel("kernel void k(global int *word) { for (;;) atomic_or(word, 1); }", "");
    atomic_int word = 0;
    OK(clSetKernelArgSVMPointer(kernel, 0, &word));
    OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    await_count(&word, 1);
    expect_in_child(can_terminate);
    terminate();
    OK(clReleaseKernel(kernel));
    restart_unterminated();
}

static void *finish_queue(void *status) {
    *(cl_int *)status = clFinish(queue);
    return NULL;
}

// Terminates the context while another thread waits in clFinish, which must then return the error.
static void terminate_during_finish(void) {
    pthread_t waiter;
    cl_int finished;
    pthread_create(&waiter, NULL, finish_queue, &finished);
    pause_briefly();

    terminate();
    pthread_join(waiter, NULL);
    assert_int_equal(finished, CL_CONTEXT_TERMINATED_KHR);
}

TEST(queued_commands_end_without_running) {
    restart_terminable();
    atomic_int ran = 0, heard = 0;
    cl_event early = enqueue_count(queue, &ran, NULL);
    OK(clFinish(queue));
    cl_event gate = NEW(clCreateUserEvent, context);
    cl_event held[] = {enqueue_count(queue, &ran, gate), enqueue_count(queue, &ran, NULL)};
    for (size_t i = 0; i < COUNT(held); i++) OK(clSetEventCallback(held[i], CL_COMPLETE, count_terminated, &heard));
    terminate_during_finish();
    EXPECT(clWaitForEvents(COUNT(held), held), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    await_count(&heard, COUNT(held));
    assert_int_equal(event_status(early), CL_COMPLETE);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(ran, 1);
    cl_event all[] = {early, gate, held[0], held[1]};
    for (size_t i = 0; i < COUNT(all); i++) OK(clReleaseEvent(all[i]));
    restart_unterminated();
}

typedef struct Straggler {
    atomic_int began, may_end, ended;
} Straggler;

static void straggle(void *data) {
    Straggler *straggler = data;
    straggler->began = 1;
    await_count(&straggler->may_end, 1);
    straggler->ended = 1;
}

TEST(finishing_an_unordered_queue_does_not_outwait_a_native_kernel) {
    restart_terminable();
    OK(clReleaseCommandQueue(queue));
    queue = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    Straggler straggler = {0};
    cl_event gate = NEW(clCreateUserEvent, context);
    OK(clReleaseEvent(enqueue_count(queue, &straggler.ended, gate)));
    OK(clReleaseEvent(enqueue_call(queue, straggle, &straggler, NULL)));
    await_count(&straggler.began, 1);
    terminate_during_finish();
    assert_int_equal(straggler.ended, 0);
    straggler.may_end = 1;
    await_count(&straggler.ended, 1);
    OK(clReleaseEvent(gate));
    restart_unterminated();
}

static void terminate_from_command(void *status) {
    *(atomic_int *)status = 1 + EXTENSION(clTerminateContextKHR)(context);
}

TEST(a_command_may_terminate_its_own_context) {
    restart_terminable();
    atomic_int succeeded = 0;
    OK(clReleaseEvent(enqueue_call(queue, terminate_from_command, &succeeded, NULL)));
    await_count(&succeeded, 1);
    restart_unterminated();
}

static pthread_t main_thread;

static bool is_main_thread(void) { return pthread_equal(pthread_self(), main_thread); }

static void CL_CALLBACK terminate_on_error(const char *reason, const void *details, size_t size, void *errors) {
    (void)reason, (void)details, (void)size;
    if ((*(atomic_int *)errors)++ == 0) EXTENSION(clTerminateContextKHR)(context);
}

// One endless child keeps the waiting thread busy, and the other finds no memory on a thread of the pool.
TEST(the_error_of_a_child_may_terminate_the_context) {
    skip_on_one_core();
    skip_unless(!getenv("WEFTCL_CHECK"));
    void (*set_gate)(bool (*)(void)) = extension_function("weftcl_set_allocation_gate");
    static atomic_int errors, word;
    stop_opencl();
    const cl_context_properties terminable[] = {CL_CONTEXT_TERMINATE_KHR, CL_TRUE, 0};
    context = NEW(clCreateContext, terminable, 1, &device, terminate_on_error, &errors);
    queue = make_queue(0);
    cl_command_queue on_device = make_default_device_queue();
    cl_kernel kernel =
        build_kernel("kernel void k(global int *word) {"
                     "enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ for (;;) atomic_inc(word); });"
                     "enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ for (;;) atomic_dec(word); }); }",
                     "-cl-std=CL2.0");
    OK(clSetKernelArgSVMPointer(kernel, 0, &word));
    main_thread = pthread_self();
    set_gate(is_main_thread);
    OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    cl_int status = clFinish(queue);
    set_gate(NULL);
    assert_int_equal(status, CL_CONTEXT_TERMINATED_KHR);
    OK(clReleaseKernel(kernel));
    OK(clReleaseCommandQueue(on_device));
    restart_unterminated();
}

TEST(afterwards_objects_can_only_be_asked_and_released) {
    restart_terminable();
    atomic_int destroyed = 0;
    OK(clSetContextDestructorCallback(context, count_destroyed_context, &destroyed));
    cl_mem buffer = make_buffer(256, NULL);
    const char *source = "kernel void k(void) {}";
    cl_program program = build_program(source, "");
    cl_event gate = NEW(clCreateUserEvent, context);
    OK(try_fill(queue, buffer, 1, gate));
    terminate();
    EXPECT_CONTAINS(last_error_reason(), "terminated");

    const cl_int refusal = CL_CONTEXT_TERMINATED_KHR;
    EXPECT(EXTENSION(clTerminateContextKHR)(context), refusal);
    EXPECT(try_fill(queue, buffer, 1, NULL), refusal);
    EXPECT_REFUSED(refusal, clCreateBuffer, context, 0, 4, NULL);
    EXPECT_REFUSED(refusal, clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4});
    EXPECT_REFUSED(refusal, clCreateImage2D, context, 0, &(cl_image_format){CL_R, CL_FLOAT}, 1, 1, 0, NULL);
    EXPECT_REFUSED(refusal, clCreateSamplerWithProperties, context, NULL);
    EXPECT_REFUSED(refusal, clCreateCommandQueue, context, device, 0);
    EXPECT_REFUSED(refusal, clCreatePipe, context, 0, 4, 4, NULL);
    EXPECT_REFUSED(refusal, EXTENSION(clHostMemAllocINTEL), context, NULL, 4, 0);
    EXPECT_REFUSED(refusal, EXTENSION(clCreateCommandBufferKHR), 1, &queue, NULL);
    EXPECT_REFUSED(refusal, clCreateUserEvent, context);
    EXPECT_REFUSED(refusal, clCreateProgramWithSource, context, 1, &source, NULL);
    EXPECT_REFUSED(refusal, clCreateKernel, program, "k");
    assert_null(clSVMAlloc(context, 0, 4, 0));
    assert_int_equal(INFO(size_t, clGetMemObjectInfo, buffer, CL_MEM_SIZE), 256);

    OK(clReleaseEvent(gate));
    OK(clReleaseProgram(program));
    OK(clReleaseMemObject(buffer));
    restart_unterminated();
    await_count(&destroyed, 1);
}

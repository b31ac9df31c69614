// Tests the order in which commands run, and events: user events, callbacks, failure and profiling.
#include "tests/harness/commands.h"

#include <pthread.h>

static void release_all(const cl_event *events, size_t count) {
    for (size_t i = 0; i < count; i++) OK(clReleaseEvent(events[i]));
}
#define RELEASE(...) release_all((cl_event[]){__VA_ARGS__}, COUNT(((cl_event[]){__VA_ARGS__})))

TEST(in_order_queue_holds_back_later_commands) {
    atomic_int count = 0;
    cl_event gate = NEW(clCreateUserEvent, context);
    cl_event first = enqueue_count(queue, &count, gate), second = enqueue_count(queue, &count, NULL);
    OK(clFlush(queue));
    pause_briefly();
    assert_int_equal(count, 0);
    assert_int_equal(event_status(second), CL_QUEUED);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    await_count(&count, 2);
    RELEASE(gate, first, second);
}

TEST(commands_start_without_a_flush) {
    atomic_int count = 0;
    for (int round = 1; round <= 3; round++) {
        OK(clReleaseEvent(enqueue_count(queue, &count, NULL)));
        await_count(&count, round);
        pause_briefly(); // until the pool is fast asleep
    }
}

TEST(out_of_order_queue_passes_a_marker_but_not_a_barrier) {
    atomic_int count = 0;
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = NEW(clCreateUserEvent, context), marker;
    cl_event held = enqueue_count(unordered, &count, gate);
    OK(clEnqueueMarkerWithWaitList(unordered, 0, NULL, &marker));
    cl_event overtaker = enqueue_count(unordered, &count, NULL);
    OK(clEnqueueBarrierWithWaitList(unordered, 0, NULL, NULL));
    cl_event behind = enqueue_count(unordered, &count, NULL);

    OK(clWaitForEvents(1, &overtaker));
    pause_briefly();
    assert_int_equal(count, 1);
    assert_int_equal(event_status(marker), CL_QUEUED);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(unordered));
    assert_int_equal(count, 3);
    assert_int_equal(event_status(marker), CL_COMPLETE);
    RELEASE(gate, held, marker, overtaker, behind);
    OK(clReleaseCommandQueue(unordered));
}

TEST(barrier_with_a_wait_list_ignores_other_commands) {
    atomic_int count = 0;
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event unrelated = NEW(clCreateUserEvent, context), gate = NEW(clCreateUserEvent, context);
    cl_event held = enqueue_count(unordered, &count, unrelated);
    OK(clEnqueueWaitForEvents(unordered, 1, &gate));
    cl_event behind = enqueue_count(unordered, &count, NULL);
    assert_int_equal(event_status(behind), CL_QUEUED);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &behind));
    assert_int_equal(count, 1);
    OK(clSetUserEventStatus(unrelated, CL_COMPLETE));
    OK(clFinish(unordered));
    RELEASE(unrelated, gate, held, behind);
    OK(clReleaseCommandQueue(unordered));
}

TEST(failure_passes_down_the_graph_and_the_queue_recovers) {
    atomic_int count = 0;
    cl_command_queue other = make_queue(0);
    cl_event gate = NEW(clCreateUserEvent, context);
    cl_event direct = enqueue_count(queue, &count, gate);
    cl_event dependents[] = {direct, enqueue_count(queue, &count, NULL), enqueue_count(other, &count, direct)};
    OK(clSetUserEventStatus(gate, -77));
    EXPECT(clWaitForEvents(COUNT(dependents), dependents), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    for (size_t i = 0; i < COUNT(dependents); i++) assert_true(event_status(dependents[i]) < 0);
    assert_int_equal(event_status(gate), -77);
    assert_int_equal(count, 0);

    cl_uint word = 5;
    cl_mem buffer = make_buffer(sizeof word, NULL);
    EXPECT(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof word, &word, 1, &gate, NULL),
           CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_int_equal(word, 5);
    assert_int_equal(first_word(buffer), 0);
    release_all(dependents, COUNT(dependents));
    OK(clReleaseEvent(gate));
    OK(clReleaseMemObject(buffer));
    OK(clReleaseCommandQueue(other));
}

typedef struct {
    cl_int statuses[4];
    atomic_int count;
} Calls;

static void note_status(cl_event event, cl_int status, void *data) {
    (void)event;
    Calls *calls = data;
    calls->statuses[calls->count] = status;
    calls->count++;
}

TEST(callbacks_come_once_and_in_order) {
    Calls calls = {0};
    cl_event gate = NEW(clCreateUserEvent, context), marker;
    OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, &marker));
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        OK(clSetEventCallback(marker, status, note_status, &calls));
    assert_int_equal(calls.count, 0);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    await_count(&calls.count, 3);
    OK(clSetEventCallback(marker, CL_RUNNING, note_status, &calls));
    await_count(&calls.count, 4);
    const cl_int expected[] = {CL_SUBMITTED, CL_RUNNING, CL_COMPLETE, CL_RUNNING};
    EXPECT_EACH(calls.statuses, 4, expected[i]);
    RELEASE(gate, marker);
}

TEST(callback_of_a_released_command_hears_of_its_failure) {
    Calls calls = {0};
    cl_event gate = NEW(clCreateUserEvent, context), marker;
    OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, &marker));
    OK(clSetEventCallback(marker, CL_COMPLETE, note_status, &calls));
    OK(clReleaseEvent(marker));
    OK(clSetUserEventStatus(gate, -1));
    await_count(&calls.count, 1);
    assert_int_equal(calls.statuses[0], CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT(clFinish(queue), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    OK(clReleaseEvent(gate));
}

TEST(long_chain_of_pending_commands_needs_no_deep_stack) {
    cl_event gate = NEW(clCreateUserEvent, context), last = gate;
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (int i = 0; i < 100000; i++) {
        cl_event before = last;
        OK(clEnqueueMarkerWithWaitList(unordered, 1, &before, &last));
        if (before != gate) OK(clReleaseEvent(before));
    }
    OK(clSetUserEventStatus(gate, -1));
    EXPECT(clFinish(unordered), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_true(event_status(last) < 0);
    RELEASE(gate, last);
    OK(clReleaseCommandQueue(unordered));
}

enum { FEEDERS = 8, ROUNDS = 500 };

// Returns its argument if it read back all that it wrote.
static void *feed_queue(void *buffer) {
    for (cl_uint round = 1, word = 0; round <= ROUNDS; round++) {
        if (try_fill(queue, buffer, round, NULL)) return NULL;
        if (round % 7 == 0 && clFinish(queue)) return NULL;
        if (round % 3) continue;
        if (clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL)) return NULL;
        if (word != round) return NULL;
    }
    return buffer;
}

TEST(threads_share_a_queue) {
    pthread_t threads[FEEDERS];
    for (int i = 0; i < FEEDERS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, feed_queue, make_buffer(sizeof(cl_uint), NULL)), 0);
    for (int i = 0; i < FEEDERS; i++) {
        void *buffer;
        pthread_join(threads[i], &buffer);
        assert_non_null(buffer);
        assert_int_equal(first_word(buffer), ROUNDS);
        OK(clReleaseMemObject(buffer));
    }
}

static void take_a_while(void *unused) {
    (void)unused;
    pause_briefly();
}

TEST(profiling_times_lie_in_order_on_the_timers_clock) {
    cl_command_queue profiled = make_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_ulong times[7], host;
    OK(clGetDeviceAndHostTimer(device, &times[0], &host));
    cl_event gate = NEW(clCreateUserEvent, context), event = enqueue_call(profiled, take_a_while, NULL, gate);
    EXPECT(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 0, NULL, NULL), CL_PROFILING_INFO_NOT_AVAILABLE);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(profiled));
    for (cl_uint i = 0; i < 5; i++)
        times[1 + i] = INFO(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_QUEUED + i);
    OK(clGetHostTimer(device, &times[6]));
    for (size_t i = 1; i < COUNT(times); i++) assert_true(times[i - 1] <= times[i]);
    assert_true(times[4] - times[3] >= 1000000);
    EXPECT(clGetEventProfilingInfo(gate, CL_PROFILING_COMMAND_END, 0, NULL, NULL), CL_PROFILING_INFO_NOT_AVAILABLE);
    RELEASE(gate, event);
    OK(clReleaseCommandQueue(profiled));
}

TEST(misused_events_are_refused) {
    cl_context foreign = NEW(clCreateContext, NULL, 1, &device, NULL, NULL);
    cl_event events[] = {NEW(clCreateUserEvent, context), NEW(clCreateUserEvent, foreign)}, marker;
    EXPECT(clWaitForEvents(2, events), CL_INVALID_CONTEXT);
    EXPECT(clEnqueueMarkerWithWaitList(queue, 2, events, NULL), CL_INVALID_CONTEXT);
    EXPECT_CONTAINS(last_error_reason(), "clEnqueueMarkerWithWaitList: CL_INVALID_CONTEXT: entry 1 of the wait list");
    EXPECT(clEnqueueMarkerWithWaitList(queue, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
    EXPECT(clEnqueueMarkerWithWaitList(queue, 0, events, NULL), CL_INVALID_EVENT_WAIT_LIST);
    EXPECT(clEnqueueMarkerWithWaitList(queue, 1, (cl_event *)&queue, NULL), CL_INVALID_EVENT_WAIT_LIST);
    EXPECT(clSetEventCallback(events[0], CL_QUEUED, note_status, NULL), CL_INVALID_VALUE);
    EXPECT(clSetUserEventStatus(events[0], CL_RUNNING), CL_INVALID_VALUE);
    OK(clSetUserEventStatus(events[0], CL_COMPLETE));
    EXPECT(clSetUserEventStatus(events[0], CL_COMPLETE), CL_INVALID_OPERATION);
    OK(clEnqueueMarker(queue, &marker));
    EXPECT(clSetUserEventStatus(marker, CL_COMPLETE), CL_INVALID_EVENT);
    RELEASE(events[0], events[1], marker);
    OK(clReleaseContext(foreign));
}

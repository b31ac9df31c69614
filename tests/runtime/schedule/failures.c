// Tests that no command is lost in silence. After a cancellation or a failure, each accepted command either runs, or is
// reported by the call that waits for it. Most tests run both with and without a pause in which the thread pool can act
// on the failure, and expect the same.
#include "tests/harness/commands.h"

#include <pthread.h>

#define NOT_RUN CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST

enum { OUT_OF_ORDER = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE };

static void release_event(void *event) { OK(clReleaseEvent(event)); }
static cl_event keep(cl_event event) { return dispose_later(release_event, event); }

static void release_queue(void *own) { OK(clReleaseCommandQueue(own)); }
static cl_command_queue new_queue(cl_command_queue_properties properties) {
    return dispose_later(release_queue, make_queue(properties));
}

static cl_event new_gate(void) { return keep(NEW(clCreateUserEvent, context)); }
static cl_mem new_word(void) { return release_later(make_buffer(sizeof(cl_uint), NULL)); }

static void cancel(cl_event gate, bool pauses) {
    OK(clSetUserEventStatus(gate, -1));
    if (pauses) pause_briefly();
}

static cl_event marker_after(cl_command_queue on, cl_event after) {
    cl_event marker;
    OK(clEnqueueMarkerWithWaitList(on, after != NULL, after ? &after : NULL, &marker));
    return keep(marker);
}

static cl_int wait_for(cl_event event) { return clWaitForEvents(1, &event); }

static cl_int try_read(cl_command_queue on, cl_mem word) {
    return clEnqueueReadBuffer(on, word, CL_TRUE, 0, sizeof(cl_uint), &(cl_uint){0}, 0, NULL, NULL);
}

static void cancel_between_fills(cl_command_queue on, bool has_barrier, bool pauses, cl_uint queued_gets) {
    cl_mem cancelled = new_word(), queued = new_word(), later = new_word();
    cl_event gate = new_gate();
    OK(try_fill(on, cancelled, 1, gate));
    if (has_barrier) OK(clEnqueueBarrierWithWaitList(on, 0, NULL, NULL));
    OK(try_fill(on, queued, 1, NULL));
    cancel(gate, pauses);
    OK(try_fill(on, later, 1, NULL));
    EXPECT(clFinish(on), NOT_RUN);
    OK(clFinish(on));
    assert_int_equal(first_word(cancelled), 0);
    assert_int_equal(first_word(queued), queued_gets);
    assert_int_equal(first_word(later), 1);
}

TEST(a_cancellation_reaches_only_what_was_queued_behind_it) {
    for (int pauses = 0; pauses < 2; pauses++) {
        cancel_between_fills(new_queue(0), false, pauses, 0);
        cancel_between_fills(new_queue(OUT_OF_ORDER), false, pauses, 1);
        cancel_between_fills(new_queue(OUT_OF_ORDER), true, pauses, 0);
    }
}

// A second user event keeps the cancelled barrier in the queue while more is enqueued.
TEST(a_cancelled_barrier_still_orders_later_commands_but_lets_them_run) {
    for (cl_command_queue_properties order = 0; order <= OUT_OF_ORDER; order += OUT_OF_ORDER) {
        cl_command_queue own = new_queue(order);
        cl_mem queued = new_word(), later = new_word();
        cl_event gates[] = {new_gate(), new_gate()};
        OK(clEnqueueBarrierWithWaitList(own, COUNT(gates), gates, NULL));
        OK(try_fill(own, queued, 1, NULL));
        cancel(gates[0], false);
        OK(try_fill(own, later, 1, NULL));
        OK(clEnqueueBarrierWithWaitList(own, 0, NULL, NULL));
        cl_event last = marker_after(own, NULL);
        pause_briefly();
        assert_int_equal(first_word(later), 0);
        OK(clSetUserEventStatus(gates[1], CL_COMPLETE));
        EXPECT(clFinish(own), NOT_RUN);
        assert_int_equal(event_status(last), CL_COMPLETE);
        assert_int_equal(first_word(queued), 0);
        assert_int_equal(first_word(later), 1);
        OK(try_read(own, later));
    }
}

TEST(a_cancellation_that_comes_through_another_queue_spares_later_commands_too) {
    cl_command_queue other = new_queue(0);
    cl_event gate = new_gate(), delay = new_gate();
    marker_after(other, delay);
    cl_event direct = marker_after(queue, marker_after(other, gate)), queued = marker_after(queue, NULL);
    cancel(gate, false);
    cl_event later = marker_after(queue, NULL);
    OK(clSetUserEventStatus(delay, CL_COMPLETE));
    EXPECT(clFinish(queue), NOT_RUN);
    EXPECT(clFinish(other), NOT_RUN);
    assert_int_equal(event_status(direct), NOT_RUN);
    assert_int_equal(event_status(queued), NOT_RUN);
    assert_int_equal(event_status(later), CL_COMPLETE);
}

TEST(a_command_that_waits_for_a_failed_event_fails_alone) {
    cl_mem word = new_word();
    cl_event gate = new_gate(), delay = new_gate();
    cancel(gate, false);
    marker_after(queue, delay);
    OK(try_fill(queue, new_word(), 1, gate));
    OK(try_fill(queue, word, 1, NULL));
    OK(clSetUserEventStatus(delay, CL_COMPLETE));
    EXPECT(clFinish(queue), NOT_RUN);
    assert_int_equal(first_word(word), 1);
}

TEST(blocking_calls_report_an_earlier_failure_once) {
    for (int pauses = 0; pauses < 2; pauses++) {
        cl_mem word = new_word();
        cl_event gates[] = {new_gate(), new_gate()};
        OK(try_fill(queue, word, 1, gates[0]));
        cancel(gates[0], pauses);
        EXPECT(try_read(queue, word), NOT_RUN);
        EXPECT_CONTAINS(last_error_reason(), "an earlier command of the queue did not run");
        OK(try_read(queue, word));

        OK(try_fill(queue, word, 1, gates[1]));
        cancel(gates[1], pauses);
        EXPECT_REFUSED(NOT_RUN, clEnqueueMapBuffer, queue, word, CL_TRUE, CL_MAP_READ, 0, 4, 0, NULL, NULL);
        assert_int_equal(INFO(cl_uint, clGetMemObjectInfo, word, CL_MEM_MAP_COUNT), 0);
        OK(clFinish(queue));
    }
}

TEST(shared_memory_commands_and_command_buffers_are_reported_too) {
    cl_uint *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof *shared, 0), one = 1;
    cl_command_buffer_khr commands = NEW(EXTENSION(clCreateCommandBufferKHR), 1, &queue, NULL);
    OK(EXTENSION(clCommandSVMMemFillKHR)(commands, NULL, NULL, shared, &one, sizeof one, sizeof one, 0, NULL, NULL,
                                         NULL));
    OK(EXTENSION(clFinalizeCommandBufferKHR)(commands));
    cl_event gate = new_gate();
    OK(clEnqueueSVMMemFill(queue, shared, &one, sizeof one, sizeof one, 1, &gate, NULL));
    cancel(gate, false);
    EXPECT(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, sizeof one, 0, NULL, NULL), NOT_RUN);
    OK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 1, &gate, NULL));
    EXPECT(clFinish(queue), NOT_RUN);
    assert_int_equal(*shared, 0);
    OK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
    OK(clFinish(queue));
    assert_int_equal(*shared, 1);
    OK(EXTENSION(clReleaseCommandBufferKHR)(commands));
    clSVMFree(context, shared);
}

// The Khronos suite does this, and then demands that clFinish succeeds.
TEST(waiting_for_the_failed_events_is_a_report) {
    for (cl_command_queue_properties order = 0; order <= OUT_OF_ORDER; order += OUT_OF_ORDER) {
        cl_command_queue own = new_queue(order);
        cl_event gate = new_gate(), events[4];
        for (size_t i = 0; i < COUNT(events); i++) events[i] = marker_after(own, gate);
        cancel(gate, false);
        EXPECT(clWaitForEvents(COUNT(events), events), NOT_RUN);
        OK(clFinish(own));
    }
}

TEST(a_wait_in_an_out_of_order_queue_leaves_other_failures_for_clFinish) {
    cl_command_queue own = new_queue(OUT_OF_ORDER);
    cl_event gate = new_gate();
    OK(try_fill(own, new_word(), 1, gate));
    cl_event watched = marker_after(own, gate);
    cancel(gate, true);
    EXPECT(wait_for(watched), NOT_RUN);
    EXPECT(wait_for(watched), NOT_RUN);
    OK(try_read(own, new_word()));
    EXPECT(clFinish(own), NOT_RUN);
    OK(clFinish(own));
}

TEST(a_wait_for_a_complete_event_reports_only_what_the_application_cannot_know) {
    for (int pauses = 0; pauses < 2; pauses++) {
        cl_event gates[] = {new_gate(), new_gate()}, earlier = marker_after(queue, NULL);
        OK(try_fill(queue, new_word(), 1, gates[0]));
        cancel(gates[0], pauses);
        OK(wait_for(marker_after(queue, NULL)));
        EXPECT(clFinish(queue), NOT_RUN);

        OK(try_fill(queue, new_word(), 1, gates[1]));
        OK(try_fill(queue, new_word(), 1, NULL));
        cancel(gates[1], pauses);
        OK(wait_for(earlier));
        EXPECT(wait_for(marker_after(queue, NULL)), NOT_RUN);
        OK(clFinish(queue));
    }
}

static void *finish_twice(void *statuses) {
    for (int i = 0; i < 2; i++) ((cl_int *)statuses)[i] = clFinish(queue);
    return NULL;
}

TEST(another_thread_cannot_take_the_report_from_the_one_that_enqueued) {
    cl_event gate = new_gate();
    OK(try_fill(queue, new_word(), 1, gate));
    cancel(gate, false);
    for (int others = 0; others < 2; others++) {
        pthread_t thread;
        cl_int statuses[2];
        assert_int_equal(pthread_create(&thread, NULL, finish_twice, statuses), 0);
        pthread_join(thread, NULL);
        EXPECT(statuses[0], others ? CL_SUCCESS : NOT_RUN);
        OK(statuses[1]);
    }
    EXPECT(clFinish(queue), NOT_RUN);
    OK(clFinish(queue));
}

enum { THREADS = 4, ROUNDS = 2000 };

// Returns its argument if no fill was lost in silence. It reads through a queue of its own, which never fails.
static void *fill_and_cancel(void *word) {
    cl_command_queue reader = make_queue(0);
    bool lost = false;
    for (cl_uint round = 1, got; round <= ROUNDS && !lost; round++) {
        cl_event gate = round % 3 ? NULL : NEW(clCreateUserEvent, context);
        OK(try_fill(queue, word, round, gate));
        if (gate) cancel(gate, false);
        if (gate) OK(clReleaseEvent(gate));
        cl_int status = round % 2 ? clFinish(queue) : try_read(queue, word);
        OK(clEnqueueReadBuffer(reader, word, CL_TRUE, 0, sizeof got, &got, 0, NULL, NULL));
        lost = status == CL_SUCCESS && got != round;
    }
    OK(clReleaseCommandQueue(reader));
    return lost ? NULL : word;
}

TEST(threads_that_cancel_in_a_shared_queue_lose_nothing_in_silence) {
    pthread_t threads[THREADS];
    void *results[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, fill_and_cancel, new_word()), 0);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], &results[i]);
    for (int i = 0; i < THREADS; i++) assert_non_null(results[i]);
}

// Its launches fail while they run, since a constructor may not make events.
static cl_kernel failing_kernel(void) {
    return kernel_for_test("struct Bad { Bad() { release_event(create_user_event()); } } bad; kernel void k(void) {}",
                           "-cl-std=CLC++");
}

TEST(a_command_that_fails_while_running_stops_only_those_that_name_its_event) {
    cl_kernel kernel = failing_kernel();
    for (cl_command_queue_properties order = 0; order <= OUT_OF_ORDER; order += OUT_OF_ORDER) {
        cl_command_queue own = new_queue(order);
        cl_mem dependent = new_word(), queued = new_word();
        cl_event gate = new_gate(), failed;
        OK(clEnqueueTask(own, kernel, 1, &gate, &failed));
        OK(try_fill(own, dependent, 1, keep(failed)));
        OK(clEnqueueBarrierWithWaitList(own, 0, NULL, NULL));
        OK(try_fill(own, queued, 1, NULL));
        OK(clSetUserEventStatus(gate, CL_COMPLETE));
        EXPECT(clFinish(own), CL_INVALID_OPERATION);
        assert_int_equal(first_word(dependent), 0);
        assert_int_equal(first_word(queued), 1);
        OK(clFinish(own));
    }
}

TEST(every_kind_of_wait_reports_a_command_that_failed_while_running) {
    cl_kernel kernel = failing_kernel();
    for (int kind = 0; kind < 8; kind++) {
        cl_command_queue own = new_queue(kind & 1 ? OUT_OF_ORDER : 0);
        OK(clEnqueueTask(own, kernel, 0, NULL, NULL));
        OK(clEnqueueBarrierWithWaitList(own, 0, NULL, NULL));
        if (kind & 2) pause_briefly();
        EXPECT(kind & 4 ? try_read(own, new_word()) : wait_for(marker_after(own, NULL)), CL_INVALID_OPERATION);
        OK(clFinish(own));
    }
}

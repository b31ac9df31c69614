// Tests cl_khr_command_buffer_mutable_dispatch, which changes the arguments and sizes of a recorded launch.
#include "tests/runtime/command_buffer/harness/recorder.h"

#include <pthread.h>

typedef cl_mutable_dispatch_config_khr Config;

// A finalized buffer with one command, which adds 1 to `a`.
typedef struct Fixture {
    cl_mem a;
    cl_kernel kernel;
    cl_command_buffer_khr commands;
    cl_mutable_command_khr command;
} Fixture;

static Fixture set_up(size_t items, size_t group) {
    Fixture f = {.a = make_buffer(BYTES, NULL), .commands = make_commands(CL_COMMAND_BUFFER_MUTABLE_KHR)};
    f.kernel = make_scaler(f.a, 1, 1);
    f.command = record_kernel(f.commands, f.kernel, items, group);
    finalize(f.commands);
    return f;
}

static void tear_down(Fixture f) {
    release_commands(f.commands);
    OK(clReleaseKernel(f.kernel));
    OK(clReleaseMemObject(f.a));
}

static size_t size_of(cl_mutable_command_khr command, cl_mutable_command_info_khr query) {
    return INFO(size_t, EXTENSION(clGetMutableCommandInfoKHR), command, query);
}

TEST(updates_add_up_and_leave_the_kernel_alone) {
    Fixture f = set_up(ITEMS, 0);
    OK(try_update_argument(f.commands, f.command, 2, 4, &(cl_int){5}));
    OK(try_update_argument(f.commands, f.command, 1, 4, &(cl_int){10}));
    replay(f.commands);
    replay(f.commands);
    launch(f.kernel, ITEMS, 0);
    EXPECT_BUFFER(f.a, 56);

    cl_int *numbers = calloc(ITEMS, sizeof *numbers);
    OK(try_update(f.commands,
                  (Config){f.command, .num_svm_args = 1, .arg_svm_list = &(cl_mutable_dispatch_arg_khr){0, 0, numbers},
                           .num_exec_infos = 1,
                           .exec_info_list = &(cl_mutable_dispatch_exec_info_khr){CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                                                                  sizeof numbers, &numbers}}));
    replay(f.commands);
    EXPECT_EACH(numbers, ITEMS, 5);
    EXPECT_BUFFER(f.a, 56);
    free(numbers);
    tear_down(f);
}

// The first variant assumes whole packets and no offset, so the updated launch needs another.
TEST(new_sizes_get_new_code) {
    Fixture f = set_up(128, 0);
    OK(try_update(f.commands,
                  (Config){f.command, .global_work_offset = &(size_t){9}, .global_work_size = &(size_t){21}}));
    replay(f.commands);
    EXPECT_BUFFER(f.a, i >= 9 && i < 30);
    assert_int_equal(size_of(f.command, CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR), 0);
    OK(try_update(f.commands, (Config){f.command, .work_dim = 1, .local_work_size = &(size_t){7}}));
    assert_int_equal(size_of(f.command, CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR), 9);
    assert_int_equal(size_of(f.command, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR), 21);
    assert_int_equal(size_of(f.command, CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR), 7);
    OK(try_update(f.commands, (Config){f.command, .global_work_size = &(size_t){0}}));
    replay(f.commands);
    EXPECT_BUFFER(f.a, i >= 9 && i < 30);
    tear_down(f);
}

TEST(buffers_that_come_to_overlap_get_new_code) {
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *a, global int *b) {
                                        size_t i = get_global_id(0);
                                        a[i] = 1;
                                        b[i] = 2;
                                        a[i] += 10;
                                    }),
                                    "");
    cl_mem a = make_buffer(BYTES, NULL), b = make_buffer(BYTES, NULL);
    ARG(kernel, 0, a), ARG(kernel, 1, b);
    cl_command_buffer_khr commands = make_commands(CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_mutable_command_khr command = record_kernel(commands, kernel, ITEMS, 0);
    finalize(commands);
    replay(commands);
    EXPECT_BUFFER(a, 11);
    OK(try_update_argument(commands, command, 1, sizeof(cl_mem), &a));
    OK(clReleaseMemObject(b));
    replay(commands);
    EXPECT_BUFFER(a, 12);
    tear_down((Fixture){a, kernel, commands, command});
}

TEST(a_pending_replay_keeps_what_it_was_enqueued_with) {
    Fixture f = set_up(ITEMS, 0);
    cl_event gate = NEW(clCreateUserEvent, context);
    OK(try_replay(f.commands, gate));
    OK(try_update_argument(f.commands, f.command, 2, 4, &(cl_int){100}));
    OK(try_replay(f.commands, NULL));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_BUFFER(f.a, 101);
    OK(clReleaseEvent(gate));
    tear_down(f);
}

TEST(arguments_may_come_after_finalizing) {
    Fixture f = {make_buffer(BYTES, NULL), make_scaler(NULL, 1, 4), make_commands(CL_COMMAND_BUFFER_MUTABLE_KHR), NULL};
    f.command = record_kernel(f.commands, f.kernel, ITEMS, 0);
    finalize(f.commands);
    OK(try_update_argument(f.commands, f.command, 2, 4, &(cl_int){6}));
    assert_int_equal(state_of(f.commands), CL_COMMAND_BUFFER_STATE_FINALIZED_KHR);
    EXPECT(try_replay(f.commands, NULL), CL_INVALID_OPERATION);
    OK(try_update_argument(f.commands, f.command, 0, sizeof(cl_mem), &f.a));
    assert_int_equal(state_of(f.commands), CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
    replay(f.commands);
    EXPECT_BUFFER(f.a, 6);
    tear_down(f);
}

TEST(a_refused_update_changes_nothing) {
    Fixture f = set_up(ITEMS, 16), other = set_up(ITEMS, 0);
    __auto_type update = EXTENSION(clUpdateMutableCommandsKHR);
    Config good = {f.command, .global_work_size = &(size_t){32}};
    Config bad = {f.command, .num_args = 1, .arg_list = &(cl_mutable_dispatch_arg_khr){1, 8, &(cl_long){0}}};
    cl_command_buffer_update_type_khr types[2] = {0};
    EXPECT(update(f.commands, 2, types, (const void *[]){&good, &bad}), CL_INVALID_ARG_SIZE);
    EXPECT_CONTAINS(last_error_reason(), "clUpdateMutableCommandsKHR: CL_INVALID_ARG_SIZE: argument 1 of scale");
    EXPECT(update(f.commands, 2, types, (const void *[]){&good, NULL}), CL_INVALID_VALUE);
    EXPECT(update(f.commands, 1, &(cl_uint){1}, (const void *[]){&good}), CL_INVALID_VALUE);
    EXPECT(update(f.commands, 1, types, NULL), CL_INVALID_VALUE);
    EXPECT(update(NULL, 0, NULL, NULL), CL_INVALID_COMMAND_BUFFER_KHR);
    EXPECT(try_update(f.commands, (Config){.command = other.command}), CL_INVALID_MUTABLE_COMMAND_KHR);
    EXPECT(try_update(f.commands, (Config){.command = NULL}), CL_INVALID_MUTABLE_COMMAND_KHR);
    EXPECT(try_update(f.commands, (Config){f.command, .work_dim = 2}), CL_INVALID_OPERATION);
    EXPECT(try_update(f.commands, (Config){f.command, .num_args = 1}), CL_INVALID_VALUE);
    EXPECT(try_update(f.commands, (Config){f.command, .global_work_size = &(size_t){17}}), CL_INVALID_OPERATION);
    EXPECT(try_update(f.commands, (Config){f.command, .local_work_size = &(size_t){0}}), CL_INVALID_WORK_GROUP_SIZE);
    replay(f.commands);
    EXPECT_BUFFER(f.a, 1);
    tear_down(f);
    tear_down(other);
}

TEST(only_what_was_declared_may_change) {
    __auto_type record = EXTENSION(clCommandNDRangeKernelKHR);
    Fixture f = set_up(ITEMS, 0);
    const size_t items = ITEMS;
    cl_command_buffer_khr fixed = make_commands(0), sized = make_commands(CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_mutable_command_khr command = record_kernel(fixed, f.kernel, items, 0);
    finalize(fixed);
    EXPECT(try_update(fixed, (Config){.command = command}), CL_INVALID_OPERATION);

    const cl_properties *asserts =
        PROPERTIES(CL_MUTABLE_DISPATCH_ASSERTS_KHR, CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR);
    EXPECT(record(sized, NULL, asserts, f.kernel, 1, NULL, &items, NULL, 0, NULL, NULL, NULL), CL_INVALID_VALUE);
    const cl_properties *fields =
        PROPERTIES(CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR);
    OK(record(sized, NULL, fields, f.kernel, 1, NULL, &items, NULL, 0, NULL, NULL, &command));
    EXPECT(try_update(sized, (Config){command, .global_work_size = &items}), CL_INVALID_OPERATION);
    finalize(sized);
    OK(try_update(sized, (Config){command, .global_work_size = &items}));
    EXPECT(try_update(sized, (Config){command, .local_work_size = &items}), CL_INVALID_OPERATION);
    EXPECT(try_update_argument(sized, command, 1, 4, &(cl_int){1}), CL_INVALID_OPERATION);

    __auto_type query = EXTENSION(clGetMutableCommandInfoKHR);
    assert_ptr_equal(INFO(cl_kernel, query, command, CL_MUTABLE_DISPATCH_KERNEL_KHR), f.kernel);
    assert_ptr_equal(INFO(cl_command_buffer_khr, query, command, CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR), sized);
    assert_ptr_equal(INFO(cl_command_queue, query, command, CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR), queue);
    cl_properties properties[3];
    OK(query(command, CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR, sizeof properties, properties, NULL));
    assert_memory_equal(properties, fields, sizeof properties);
    release_commands(fixed);
    release_commands(sized);
    tear_down(f);
}

enum { THREADS = 4, ROUNDS = 300 };

typedef struct Updater {
    pthread_t thread;
    cl_command_buffer_khr commands;
    cl_mutable_command_khr command;
    int failures;
} Updater;

// Each update must be there when the thread looks, whatever the others have published since.
static void *update_many(void *data) {
    Updater *updater = data;
    for (size_t size = 1; size <= ROUNDS; size++) {
        size_t wanted = size % ITEMS + 1, seen = 0;
        updater->failures +=
            try_update(updater->commands, (Config){updater->command, .global_work_size = &wanted}) ||
            try_replay(updater->commands, NULL) ||
            EXTENSION(clGetMutableCommandInfoKHR)(updater->command, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR,
                                                  sizeof seen, &seen, NULL) ||
            seen != wanted;
    }
    return NULL;
}

TEST(no_update_is_lost_between_threads) {
    Fixture f = {.a = make_buffer(BYTES, NULL), .commands = make_commands(CL_COMMAND_BUFFER_MUTABLE_KHR)};
    f.kernel = make_scaler(f.a, 1, 1);
    OK(RECORD(FillBuffer, f.commands, f.a, &(cl_int){0}, 4, 0, BYTES));
    Updater updaters[THREADS];
    for (int i = 0; i < THREADS; i++)
        updaters[i] = (Updater){.commands = f.commands, .command = record_kernel(f.commands, f.kernel, ITEMS, 0)};
    finalize(f.commands);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&updaters[i].thread, NULL, update_many, &updaters[i]), 0);
    for (int i = 0; i < THREADS; i++) pthread_join(updaters[i].thread, NULL);
    for (int i = 0; i < THREADS; i++) assert_int_equal(updaters[i].failures, 0);
    replay(f.commands);
    EXPECT_BUFFER(f.a, i <= ROUNDS % ITEMS ? THREADS : 0);
    tear_down(f);
}

// A later buffer is likely to lie where the released one did.
TEST(a_released_commands_handle_is_not_valid_in_a_later_buffer) {
    Fixture f = set_up(ITEMS, 0);
    cl_event gate = NEW(clCreateUserEvent, context);
    OK(try_replay(f.commands, gate));
    release_commands(f.commands);
    f.commands = make_commands(CL_COMMAND_BUFFER_MUTABLE_KHR);
    finalize(f.commands);
    EXPECT(try_update(f.commands, (Config){.command = f.command}), CL_INVALID_MUTABLE_COMMAND_KHR);
    EXPECT(EXTENSION(clGetMutableCommandInfoKHR)(f.command, CL_MUTABLE_DISPATCH_DIMENSIONS_KHR, 0, NULL, NULL),
           CL_INVALID_MUTABLE_COMMAND_KHR);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_BUFFER(f.a, 1);
    OK(clReleaseEvent(gate));
    tear_down(f);
}

// The random API test's steps that build programs and launch kernels. Each kernel object is released as soon as its
// launch is enqueued.
#include "tests/harness/programs.h"
#include "tests/system/random_api/harness/caller.h"

const char common_source[] = SOURCE(
    kernel void scramble(global uint *to, global const uint *from, uint factor) {
        size_t i = get_global_id(0);
        to[i] = to[i] * factor + from[i] + i;
    }

    kernel void reverse(global uint *words, local uint *group) {
        group[get_local_id(0)] = words[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        words[get_global_id(0)] = group[get_local_size(0) - 1 - get_local_id(0)];
    }

    kernel void count(global uint *tally) { atomic_inc(tally); }

    kernel void produce(write_only pipe uint2 packets, global const uint *words) {
        uint2 packet = (uint2)(get_global_id(0), words[get_global_id(0)]);
        write_pipe(packets, &packet);
    }

    kernel void consume(read_only pipe uint2 packets, global uint *words) {
        uint2 packet;
        if (!read_pipe(packets, &packet)) words[packet.x] ^= packet.y;
    }

    kernel void spawn(global uint *words, uint count) {
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(count), ^{
          words[get_global_id(0)] += count;
        });
    }

    kernel void invert(read_write image2d_t image) {
        int2 place = (int2)(get_global_id(0), get_global_id(1));
        write_imageui(image, place, 255 - read_imageui(image, place));
    });

static Store *any_words(Caller *caller) { return any_store(caller, one_in(caller, 3) ? POINTER : BUFFER); }

static cl_uint *words_of(const Store *store) { return (cl_uint *)store->model; }

static size_t word_count(const Store *store) { return store->size / sizeof(cl_uint); }

static cl_kernel maybe_cloned(Caller *caller, cl_kernel kernel) {
    if (!one_in(caller, 4)) return kernel;
    cl_kernel clone = NEW(clCloneKernel, kernel);
    OK(clReleaseKernel(kernel));
    return clone;
}

static bool launch_words(Caller *caller, EnqueueArguments *enqueue, cl_kernel kernel, Span range, const size_t *group) {
    kernel = maybe_cloned(caller, kernel);
    cl_int result =
        clEnqueueNDRangeKernel(enqueue->queue, kernel, 1, &range.offset, &range.size, group, EVENTS(*enqueue));
    OK(clReleaseKernel(kernel));
    return check_enqueue(caller, enqueue, result);
}

STEP(scramble, 10) {
    Store *to = any_words(caller), *from = any_words(caller);
    size_t limit = word_count(to->size < from->size ? to : from), first = random_below(caller, limit);
    Span range = {first, random_below(caller, limit - first + 1)};
    cl_uint factor = 2 * random_below(caller, 1000) + 1;
    bool lacks_factor = one_in(caller, 16);
    cl_kernel kernel = NEW(clCreateKernel, shared.program, "scramble");
    set_store_argument(kernel, 0, to);
    set_store_argument(kernel, 1, from);
    EXPECT(clSetKernelArg(kernel, 2, sizeof(cl_ulong), &(cl_ulong){1}), CL_INVALID_ARG_SIZE);
    if (!lacks_factor) ARG(kernel, 2, factor);
    EnqueueArguments enqueue = plan_enqueue(caller, to, from, false);
    allow_error_if(&enqueue.errors, lacks_factor, CL_INVALID_KERNEL_ARGS);
    if (launch_words(caller, &enqueue, kernel, range, NULL))
        for (size_t i = first; i < first + range.size; i++)
            words_of(to)[i] = words_of(to)[i] * factor + words_of(from)[i] + i;
}

// The last group may be a short one.
STEP(reverse_groups, 5) {
    Store *store = any_words(caller);
    size_t group = 1 + random_below(caller, 100), count = word_count(store);
    bool is_too_large = one_in(caller, 16);
    if (is_too_large) group += DEVICE_INFO(size_t, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    cl_kernel kernel = NEW(clCreateKernel, shared.program, "reverse");
    set_store_argument(kernel, 0, store);
    LOCAL_ARG(kernel, 1, group * sizeof(cl_uint));
    EnqueueArguments enqueue = plan_enqueue(caller, store, NULL, false);
    allow_error_if(&enqueue.errors, is_too_large, CL_INVALID_WORK_GROUP_SIZE);
    allow_error_if(&enqueue.errors, is_too_large, CL_INVALID_WORK_ITEM_SIZE);
    if (!launch_words(caller, &enqueue, kernel, (Span){0, count}, &group)) return;
    for (size_t first = 0; first < count; first += group) {
        cl_uint *low = words_of(store) + first,
                *high = words_of(store) + (first + group < count ? first + group : count);
        for (; low < --high; low++) {
            cl_uint word = *low;
            *low = *high;
            *high = word;
        }
    }
}

STEP(add_to_tally, 3) {
    size_t count = 1 + random_below(caller, 5000);
    cl_kernel kernel = NEW(clCreateKernel, shared.program, "count");
    ARG(kernel, 0, shared.tally);
    EnqueueArguments enqueue = plan_enqueue(caller, NULL, NULL, false);
    if (launch_words(caller, &enqueue, kernel, (Span){0, count}, NULL)) shared.expected_tally += count;
}

static bool launch_with_pipe(Caller *caller, const char *name, cl_mem pipe, Store *store, Store *other, size_t count) {
    cl_kernel kernel = NEW(clCreateKernel, shared.program, name);
    EXPECT(clSetKernelArg(kernel, 0, sizeof(cl_mem), &shared.tally), CL_INVALID_MEM_OBJECT);
    ARG(kernel, 0, pipe);
    set_store_argument(kernel, 1, store);
    EnqueueArguments enqueue = plan_enqueue(caller, store, other, false);
    return launch_words(caller, &enqueue, kernel, (Span){0, count}, NULL);
}

// Packets carry their index, so their order does not matter. Some readers find the pipe empty.
STEP(pass_through_a_pipe, 2) {
    Store *from = any_words(caller), *to = any_words(caller);
    size_t count = 1 + random_below(caller, word_count(to->size < from->size ? to : from));
    cl_mem pipe = NEW(clCreatePipe, context, 0, sizeof(cl_uint2), count + random_below(caller, 2), NULL);
    if (launch_with_pipe(caller, "produce", pipe, from, NULL, count) &&
        launch_with_pipe(caller, "consume", pipe, to, from, count + random_below(caller, 40)))
        for (size_t i = 0; i < count; i++) words_of(to)[i] ^= words_of(from)[i];
    OK(clReleaseMemObject(pipe));
}

STEP(enqueue_from_the_device, 2) {
    Store *store = any_words(caller);
    cl_uint count = 1 + random_below(caller, word_count(store));
    cl_kernel kernel = NEW(clCreateKernel, shared.program, "spawn");
    set_store_argument(kernel, 0, store);
    ARG(kernel, 1, count);
    EnqueueArguments enqueue = plan_enqueue(caller, store, NULL, false);
    if (launch_words(caller, &enqueue, kernel, (Span){0, 1}, NULL))
        for (size_t i = 0; i < count; i++) words_of(store)[i] += count;
}

static cl_program through_binary(cl_program program) {
    program = reload_binary(program);
    OK(try_build(program, NULL));
    return program;
}

static cl_program compiled_and_linked(cl_program object, const char *options) {
    OK(clCompileProgram(object, 0, NULL, options, 0, NULL, NULL, NULL, NULL));
    cl_program program = NEW(clLinkProgram, context, 0, NULL, NULL, 1, &object, NULL, NULL);
    OK(clReleaseProgram(object));
    return program;
}

// Callers choose among few programs, so they often build the same one at once.
STEP(build_and_launch, 1) {
    cl_uint addend = random_below(caller, 3);
    char *options = format_text("-DADDEND=%u", addend);
    cl_program program = load_program("kernel void add(global uint *words) { words[get_global_id(0)] += ADDEND; }");
    EXPECT_REFUSED(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, program, "add");
    if (one_in(caller, 32)) EXPECT(try_build(program, NULL), CL_BUILD_PROGRAM_FAILURE);
    if (one_in(caller, 2))
        OK(try_build(program, options));
    else
        program = compiled_and_linked(program, options);
    if (one_in(caller, 2)) program = through_binary(program);
    cl_kernel kernel = NEW(clCreateKernel, program, "add");
    EXPECT(try_build(program, options), CL_INVALID_OPERATION);
    OK(clReleaseProgram(program));
    free(options);

    Store *store = any_words(caller);
    set_store_argument(kernel, 0, store);
    EnqueueArguments enqueue = plan_enqueue(caller, store, NULL, false);
    if (launch_words(caller, &enqueue, kernel, (Span){0, word_count(store)}, NULL))
        for (size_t i = 0; i < word_count(store); i++) words_of(store)[i] += addend;
}

// Fuzzes the driver's reading of the compiler's replies, both as a stream of bytes and as a message that arrived whole.
#include "tests/system/fuzz/harness/client.h"

// Nothing reads the output here, and mutations would seldom fall anywhere else.
static void add_reply(const CompilerRequest *request, const CompilerReply *reply) {
    (void)request;
    CompilerReply shortened = *reply;
    if (shortened.output.size) shortened.output.size = 8;
    ByteSpan message = reply_encode(&shortened), stream = as_sent(message);
    add_seed(message);
    add_seed(stream);
    deallocate((void *)message.data);
    deallocate((void *)stream.data);
}

void make_seeds(void) {
    start_client();
    each_sample_request(add_reply);
}

// Padding and the spelling of flags may change the first time, but nothing after that.
static bool survives_round_trip(ByteSpan message) {
    CompilerReply first, second;
    bool is_valid = reply_decode(message, &first) == DECODE_OK;
    if (is_valid) {
        ByteSpan once = reply_encode(&first);
        CHECK(reply_decode(once, &second) == DECODE_OK);
        ByteSpan twice = reply_encode(&second);
        CHECK(spans_equal(once, twice));
        allocations_free(second.allocations);
        deallocate((void *)once.data);
        deallocate((void *)twice.data);
    }
    allocations_free(first.allocations);
    return is_valid && first.status == COMPILER_OK;
}

static cl_int build_with_answer(ByteSpan stream) {
    dictate_answer(stream);
    cl_int result = build_and_examine(program_of_source(sample_source), NULL);
    CHECK(result == CL_SUCCESS || result == CL_BUILD_PROGRAM_FAILURE || result == CL_INVALID_BUILD_OPTIONS ||
          result == CL_OUT_OF_HOST_MEMORY);
    return result;
}

void try_input(ByteSpan input) {
    build_with_answer(input);
    ByteSpan stream = as_sent(input);
    CHECK((build_with_answer(stream) == CL_SUCCESS) == survives_round_trip(input));
    deallocate((void *)stream.data);
}

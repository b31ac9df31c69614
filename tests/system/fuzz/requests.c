// Fuzzes the compiler's reading of the driver's requests, both as a stream of bytes and as a message that arrived
// whole.
#include "tests/system/fuzz/harness/client.h"

#include <unistd.h>

// Nothing reads the input here, and mutations would seldom fall anywhere else.
static void add_request(const CompilerRequest *request, const CompilerReply *reply) {
    (void)reply;
    CompilerRequest shortened = *request;
    shortened.inputs = &(ByteSpan){request->inputs->data, 8};
    ByteSpan message = request_encode(&shortened), stream = as_sent(message);
    add_seed(message);
    add_seed(stream);
    deallocate((void *)message.data);
    deallocate((void *)stream.data);
}

void make_seeds(void) { each_sample_request(add_request); }

// Encoding reads all that a request points to. Padding and the spelling of flags may change the first time.
static void try_message(ByteSpan message) {
    CompilerRequest first, second;
    struct Allocation *of_first, *of_second;
    if (request_decode(message, &first, &of_first) == DECODE_OK) {
        CHECK(first.kind < REQUEST_KIND_COUNT && first.input_count && first.options && first.kernel);
        ByteSpan once = request_encode(&first);
        CHECK(request_decode(once, &second, &of_second) == DECODE_OK);
        ByteSpan twice = request_encode(&second);
        CHECK(spans_equal(once, twice));
        allocations_free(of_second);
        deallocate((void *)once.data);
        deallocate((void *)twice.data);
    }
    allocations_free(of_first);
}

void try_input(ByteSpan input) {
    try_message(input);
    int socket = socket_holding(input);
    ByteSpan received;
    if (message_receive(socket, &received) == RECEIVE_OK) {
        CHECK(received.size < input.size);
        try_message(received);
        deallocate((void *)received.data);
    }
    close(socket);
}

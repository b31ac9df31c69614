// Turns requests and replies into messages and back. One function describes each record for both directions.
#include "contracts/compiler_protocol.h"

#include "support/allocate.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

// Bitcode and ELF are read in place, in words.
enum { SPAN_ALIGNMENT = 8 };

typedef struct Allocation {
    struct Allocation *next;
    max_align_t items[];
} Allocation;

typedef enum Direction { MEASURE, WRITE, READ } Direction;

// After a fault, reading gives zeros and empty arrays, so records need no checks of their own.
typedef struct Wire {
    Direction direction;
    unsigned char *data;
    size_t size, position;
    DecodeResult result;
    Allocation *allocations;
} Wire;

static void fail(Wire *wire, DecodeResult result) {
    if (wire->result == DECODE_OK) wire->result = result;
}

// The next bytes of the message, or null if there are none to touch.
static unsigned char *advance(Wire *wire, size_t size) {
    if (size > wire->size - wire->position) fail(wire, DECODE_DAMAGED);
    if (wire->result != DECODE_OK) return NULL;
    wire->position += size;
    return wire->direction == MEASURE ? NULL : wire->data + wire->position - size;
}

static void carry(Wire *wire, void *value, size_t size) {
    unsigned char *place = advance(wire, size);
    if (place && wire->direction == WRITE) memcpy(place, value, size);
    if (place && wire->direction == READ) memcpy(value, place, size);
}
#define CARRY(wire, value) carry(wire, &(value), sizeof(value))

static void carry_flag(Wire *wire, bool *flag) {
    unsigned char byte = *flag;
    CARRY(wire, byte);
    if (wire->direction == READ) *flag = byte != 0;
}

static void carry_span(Wire *wire, ByteSpan *span) {
    CARRY(wire, span->size);
    advance(wire, -wire->position % SPAN_ALIGNMENT);
    unsigned char *place = advance(wire, span->size);
    if (wire->direction == READ) *span = (ByteSpan){place, place ? span->size : 0};
    if (wire->direction == WRITE && place && span->size) memcpy(place, span->data, span->size);
}

// A null text arrives as an empty one.
static void carry_text(Wire *wire, const char **text) {
    const char *sent = *text ? *text : "";
    ByteSpan span = {sent, strlen(sent) + 1};
    carry_span(wire, &span);
    if (wire->direction != READ) return;
    if (!span.size || ((const char *)span.data)[span.size - 1]) fail(wire, DECODE_DAMAGED);
    *text = wire->result == DECODE_OK ? span.data : "";
}

static const void *carry_array(Wire *wire, const void *items, size_t *count, size_t item_size,
                               void (*carry_item)(Wire *, void *)) {
    CARRY(wire, *count);
    if (wire->direction == READ && *count) {
        // Every item takes a word or more, so a count cannot ask for much more memory than the message takes.
        if (*count > (wire->size - wire->position) / sizeof(size_t)) fail(wire, DECODE_DAMAGED);
        Allocation *allocation = wire->result == DECODE_OK ? allocate(sizeof *allocation + *count * item_size) : NULL;
        if (!allocation) {
            fail(wire, DECODE_OUT_OF_MEMORY);
            *count = 0;
            return NULL;
        }
        allocation->next = wire->allocations;
        wire->allocations = allocation;
        items = allocation->items;
    }
    for (size_t i = 0; i < *count; i++) carry_item(wire, (char *)items + i * item_size);
    return items;
}

static void carry_build_id(Wire *wire) {
    const char *id = weftcl_build_id;
    carry_text(wire, &id);
    if (strcmp(id, weftcl_build_id) != 0) fail(wire, DECODE_OTHER_BUILD);
}

static void carry_input(Wire *wire, void *item) { carry_span(wire, item); }

static void carry_header(Wire *wire, void *item) {
    EmbeddedHeader *header = item;
    carry_text(wire, &header->name);
    carry_span(wire, &header->text);
}

static void carry_constant(Wire *wire, void *item) {
    Specialisation *constant = item;
    CARRY(wire, constant->id);
    CARRY(wire, constant->size);
    if (constant->size > sizeof constant->value) fail(wire, DECODE_DAMAGED);
    carry_flag(wire, &constant->is_set);
    CARRY(wire, constant->value);
}

static void carry_request(Wire *wire, void *record) {
    CompilerRequest *request = record;
    carry_build_id(wire);
    CARRY(wire, request->kind);
    if (request->kind >= REQUEST_KIND_COUNT) fail(wire, DECODE_DAMAGED);
    carry_text(wire, &request->options);
    request->inputs = carry_array(wire, request->inputs, &request->input_count, sizeof(ByteSpan), carry_input);
    if (!request->input_count) fail(wire, DECODE_DAMAGED);
    request->headers =
        carry_array(wire, request->headers, &request->header_count, sizeof(EmbeddedHeader), carry_header);
    CARRY(wire, request->form);
    request->constants =
        carry_array(wire, request->constants, &request->constant_count, sizeof(Specialisation), carry_constant);
    carry_text(wire, &request->translator);
    carry_text(wire, &request->kernel);
    carry_text(wire, &request->instruction_set);
    carry_text(wire, &request->debug_folder);
    carry_flag(wire, &request->claims_only_3_0);
    CARRY(wire, request->code.variant);
    CARRY(wire, request->code.width);
    CARRY(wire, request->code.sub_group_size);
    CARRY(wire, request->code.safeguards);
    carry_flag(wire, &request->code.verify);
    carry_flag(wire, &request->code.is_plain);
    carry_flag(wire, &request->code.is_debugged);
    carry_flag(wire, &request->code.is_checked);
}

static void carry_argument(Wire *wire, void *item) {
    ArgumentDescription *argument = item;
    carry_text(wire, &argument->name);
    carry_text(wire, &argument->type_name);
    CARRY(wire, argument->kind);
    CARRY(wire, argument->offset);
    CARRY(wire, argument->size);
    CARRY(wire, argument->address_qualifier);
    CARRY(wire, argument->access_qualifier);
    CARRY(wire, argument->type_qualifier);
}

// The driver copies into the argument block on the strength of this. All but values are set as 64 bits.
static bool arguments_fit(const KernelDescription *kernel) {
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const ArgumentDescription *argument = &kernel->arguments[i];
        if (argument->kind != ARGUMENT_VALUE && argument->size != sizeof(uint64_t)) return false;
        if ((uint64_t)argument->offset + argument->size > kernel->argument_block_size) return false;
    }
    return kernel->argument_block_size <= UINT32_MAX;
}

static void carry_kernel(Wire *wire, void *item) {
    KernelDescription *kernel = item;
    carry_text(wire, &kernel->name);
    carry_text(wire, &kernel->attributes);
    const void *arguments =
        carry_array(wire, kernel->arguments, &kernel->argument_count, sizeof(ArgumentDescription), carry_argument);
    if (wire->direction == READ) kernel->arguments = arguments;
    CARRY(wire, kernel->argument_block_size);
    if (wire->direction == READ && !arguments_fit(kernel)) fail(wire, DECODE_DAMAGED);
    CARRY(wire, kernel->local_size);
    CARRY(wire, kernel->private_size);
    CARRY(wire, kernel->required_group_size);
    CARRY(wire, kernel->fixed_sub_group_size);
    CARRY(wire, kernel->required_sub_group_size);
    CARRY(wire, kernel->required_sub_group_count);
    carry_flag(wire, &kernel->has_argument_info);
    carry_flag(wire, &kernel->is_constructor);
    carry_flag(wire, &kernel->needs_uniform_groups);
    carry_flag(wire, &kernel->observes_groups);
    carry_flag(wire, &kernel->uses_device_queues);
    carry_flag(wire, &kernel->has_debug_information);
    carry_flag(wire, &kernel->is_debugged);
}

static void carry_include(Wire *wire, void *item) {
    IncludedFile *file = item;
    carry_text(wire, &file->path);
    carry_flag(wire, &file->exists);
    CARRY(wire, file->hash_low);
    CARRY(wire, file->hash_high);
}

static void carry_reply(Wire *wire, void *record) {
    CompilerReply *reply = record;
    carry_build_id(wire);
    CARRY(wire, reply->status);
    if (reply->status > COMPILER_OUT_OF_HOST_MEMORY) fail(wire, DECODE_DAMAGED);
    carry_text(wire, &reply->log);
    carry_text(wire, &reply->report);
    carry_span(wire, &reply->output);
    carry_flag(wire, &reply->is_library);
    carry_flag(wire, &reply->is_repeatable);
    reply->includes = carry_array(wire, reply->includes, &reply->include_count, sizeof(IncludedFile), carry_include);
    reply->constants =
        carry_array(wire, reply->constants, &reply->constant_count, sizeof(Specialisation), carry_constant);
    reply->kernels = carry_array(wire, reply->kernels, &reply->kernel_count, sizeof(KernelDescription), carry_kernel);
    reply->blocks = carry_array(wire, reply->blocks, &reply->block_count, sizeof(KernelDescription), carry_kernel);
    CARRY(wire, reply->variables_size);
}

static ByteSpan encode(void *record, void (*carry_record)(Wire *, void *)) {
    Wire measure = {.direction = MEASURE, .size = MESSAGE_SIZE_LIMIT};
    carry_record(&measure, record);
    if (measure.result != DECODE_OK) return (ByteSpan){0};
    Wire wire = {.direction = WRITE, .data = allocate(measure.position), .size = measure.position};
    if (wire.data) carry_record(&wire, record);
    return (ByteSpan){wire.data, wire.position};
}

static DecodeResult decode(ByteSpan message, void *record, void (*carry_record)(Wire *, void *),
                           Allocation **allocations) {
    Wire wire = {.direction = READ, .data = (unsigned char *)message.data, .size = message.size};
    carry_record(&wire, record);
    if (wire.position != wire.size) fail(&wire, DECODE_DAMAGED);
    *allocations = wire.allocations;
    return wire.result;
}

ByteSpan request_encode(const CompilerRequest *request) {
    CompilerRequest copy = *request;
    return encode(&copy, carry_request);
}

DecodeResult request_decode(ByteSpan message, CompilerRequest *request, Allocation **allocations) {
    *request = (CompilerRequest){0};
    return decode(message, request, carry_request, allocations);
}

ByteSpan reply_encode(const CompilerReply *reply) {
    CompilerReply copy = *reply;
    return encode(&copy, carry_reply);
}

DecodeResult reply_decode(ByteSpan message, CompilerReply *reply) {
    *reply = (CompilerReply){.message = message};
    return decode(message, reply, carry_reply, &reply->allocations);
}

void allocations_free(Allocation *allocations) {
    while (allocations) {
        Allocation *next = allocations->next;
        deallocate(allocations);
        allocations = next;
    }
}

static bool send_all(int socket, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}

static bool receive_all(int socket, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = recv(socket, (char *)data + done, size - done, MSG_WAITALL);
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}

bool message_send(int socket, ByteSpan message) {
    return send_all(socket, &message.size, sizeof message.size) && send_all(socket, message.data, message.size);
}

ReceiveResult message_receive(int socket, ByteSpan *message) {
    size_t size = 0;
    if (!receive_all(socket, &size, sizeof size) || !size || size > MESSAGE_SIZE_LIMIT) return RECEIVE_CLOSED;
    void *data = allocate(size);
    if (!data) return RECEIVE_OUT_OF_MEMORY;
    if (!receive_all(socket, data, size)) {
        deallocate(data);
        return RECEIVE_CLOSED;
    }
    *message = (ByteSpan){data, size};
    return RECEIVE_OK;
}

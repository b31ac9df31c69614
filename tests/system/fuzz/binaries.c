// Fuzzes the loading of program binaries. Each input is tried as it is, and again with the right length and checksum,
// which no mutation would find.
#include "support/hash.h"
#include "tests/system/fuzz/harness/client.h"

// From docs/reference/binaries.md.
enum { LENGTH_AT = 16, HEADER_SIZE = 24, CHECKSUM_SIZE = 16 };
// A build takes hundreds of times as long as the rest.
enum { BINARIES_PER_BUILD = 16 };

static ByteSpan binary_of(cl_program program) {
    size_t size;
    CHECK(!clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    void *bytes = allocate(size);
    CHECK(!clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    return (ByteSpan){bytes, size};
}

static void add_binary(cl_program program) {
    ByteSpan binary = binary_of(program);
    CHECK(binary.size);
    add_seed(binary);
    deallocate((void *)binary.data);
    clReleaseProgram(program);
}

void make_seeds(void) {
    start_client();
    cl_program object = program_of_source(sample_source);
    CHECK(!clCompileProgram(object, 0, NULL, "-cl-std=CL3.0 -cl-kernel-arg-info", 0, NULL, NULL, NULL, NULL));
    add_binary(clLinkProgram(context, 0, NULL, NULL, 1, &object, NULL, NULL, NULL));
    add_binary(clLinkProgram(context, 0, NULL, "-create-library", 1, &object, NULL, NULL, NULL));
    add_binary(object);
}

static void try_binary(ByteSpan binary, bool builds) {
    cl_int result, status;
    const unsigned char *bytes = binary.data;
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &binary.size, &bytes, &status, &result);
    CHECK(result == status && result == (program ? CL_SUCCESS : binary.size ? CL_INVALID_BINARY : CL_INVALID_VALUE));
    if (!program) return;
    ByteSpan copy = binary_of(program);
    CHECK(spans_equal(copy, binary));
    deallocate((void *)copy.data);
    result = builds ? build_and_examine(program, NULL) : clReleaseProgram(program);
    CHECK(result == CL_SUCCESS || result == CL_INVALID_BINARY || result == CL_BUILD_PROGRAM_FAILURE);
}

void try_input(ByteSpan input) {
    try_binary(input, false);
    if (input.size < HEADER_SIZE + CHECKSUM_SIZE) return;
    char *sealed = duplicate(input.data, input.size);
    memcpy(sealed + LENGTH_AT, &(uint64_t){input.size - HEADER_SIZE - CHECKSUM_SIZE}, sizeof(uint64_t));
    Hash checksum = hash_of(sealed, input.size - CHECKSUM_SIZE);
    memcpy(sealed + input.size - CHECKSUM_SIZE, &checksum, CHECKSUM_SIZE);
    try_binary((ByteSpan){sealed, input.size}, checksum.low % BINARIES_PER_BUILD == 0);
    deallocate(sealed);
}

// Writes and checks program binaries: a header, the bitcode, and a checksum of both.
#include "runtime/program/binary.h"

#include "support/hash.h"

#include <endian.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };

// Numbers are little-endian.
typedef struct Header {
    char magic[8];
    uint32_t version;
    uint32_t type;
    uint64_t bitcode_size;
} Header;

_Static_assert(sizeof(Header) == 24 && sizeof(Hash) == 16, "stored layouts never change");

// The line ending shows up a transfer in text mode.
static const char magic[8] = {'W', 'e', 'f', 't', 'C', 'L', '\r', '\n'};

static Hash stored_checksum(const unsigned char *bytes, size_t size) {
    Hash hash = hash_of(bytes, size);
    return (Hash){htole64(hash.low), htole64(hash.high)};
}

size_t binary_size(const Binary *binary) {
    if (binary->type == CL_PROGRAM_BINARY_TYPE_INTERMEDIATE) return binary->bitcode.size;
    return binary->type == CL_PROGRAM_BINARY_TYPE_NONE ? 0 : sizeof(Header) + binary->bitcode.size + sizeof(Hash);
}

void binary_write(const Binary *binary, unsigned char *bytes) {
    if (binary->type == CL_PROGRAM_BINARY_TYPE_INTERMEDIATE) {
        memcpy(bytes, binary->bitcode.data, binary->bitcode.size);
        return;
    }
    Header header = {"", htole32(FORMAT_VERSION), htole32(binary->type), htole64(binary->bitcode.size)};
    memcpy(header.magic, magic, sizeof magic);
    memcpy(bytes, &header, sizeof header);
    memcpy(bytes + sizeof header, binary->bitcode.data, binary->bitcode.size);
    size_t size = sizeof header + binary->bitcode.size;
    Hash checksum = stored_checksum(bytes, size);
    memcpy(bytes + size, &checksum, sizeof checksum);
}

static bool is_binary_type(uint32_t type) {
    return type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT || type == CL_PROGRAM_BINARY_TYPE_LIBRARY ||
           type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

// SPIR is LLVM bitcode, bare or in LLVM's wrapper.
static bool is_spir(const unsigned char *bytes, size_t size) {
    return size > 4 && (!memcmp(bytes, "BC\xc0\xde", 4) || !memcmp(bytes, "\xde\xc0\x17\x0b", 4));
}

const char *binary_read(Binary *binary, const unsigned char *bytes, size_t size) {
    if (is_spir(bytes, size)) {
        *binary = (Binary){CL_PROGRAM_BINARY_TYPE_INTERMEDIATE, {bytes, size}};
        return NULL;
    }
    Header header;
    Hash checksum;
    if (size < sizeof magic || memcmp(bytes, magic, sizeof magic)) return "it was not made by WeftCL";
    if (size <= sizeof header + sizeof checksum) return "it is cut short";
    memcpy(&header, bytes, sizeof header);
    if (le32toh(header.version) != FORMAT_VERSION) return "its format is not one that this release of WeftCL knows";

    size_t checked_size = size - sizeof checksum, bitcode_size = checked_size - sizeof header;
    if (le64toh(header.bitcode_size) != bitcode_size) return "its length is not the one that it was stored with";
    memcpy(&checksum, bytes + checked_size, sizeof checksum);
    if (!hash_equal(checksum, stored_checksum(bytes, checked_size))) return "its checksum is wrong";
    if (!is_binary_type(le32toh(header.type))) return "its type is unknown";
    *binary = (Binary){le32toh(header.type), {bytes + sizeof header, bitcode_size}};
    return NULL;
}

// The 128-bit hash, XXH3-128, that the driver uses for checksums and cache keys.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Hash {
    uint64_t low, high;
} Hash;

Hash hash_of(const void *data, size_t size);

// Folds one more field into a hash. Fields keep their bounds: "ab" then "c" differs from "a" then "bc".
void hash_add(Hash *hash, const void *data, size_t size);
void hash_add_text(Hash *hash, const char *text);

// Gives the result of hash_of for bytes that come in pieces. The caller deallocates it. NULL without memory.
typedef struct HashStream HashStream;
HashStream *hash_stream_create(void);
void hash_stream_add(HashStream *stream, const void *data, size_t size);
Hash hash_stream_result(const HashStream *stream);

static inline bool hash_equal(Hash a, Hash b) { return a.low == b.low && a.high == b.high; }

// The 128-bit hash behind checksums and cache keys.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

// XXH3-128 in its canonical, big-endian form.
typedef struct Hash {
    unsigned char bytes[16];
} Hash;

Hash hash_of(const void *data, size_t size);

// Folds one more field into a hash. Fields keep their bounds: "ab" then "c" differs from "a" then "bc".
void hash_add(Hash *hash, const void *data, size_t size);

static inline void hash_add_text(Hash *hash, const char *text) { hash_add(hash, text, strlen(text)); }

static inline bool hash_equal(Hash a, Hash b) { return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0; }

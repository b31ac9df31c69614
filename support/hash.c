// Computes hashes with the xxHash library, which is compiled into the driver in this file alone.
#include "support/hash.h"

#include "support/allocate.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

Hash hash_of(const void *data, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (Hash){hash.low64, hash.high64};
}

void hash_add(Hash *hash, const void *data, size_t size) {
    Hash pair[] = {*hash, hash_of(data, size)};
    *hash = hash_of(pair, sizeof pair);
}

void hash_add_text(Hash *hash, const char *text) { hash_add(hash, text, strlen(text)); }

struct HashStream {
    XXH3_state_t state;
};

HashStream *hash_stream_create(void) {
    HashStream *stream = allocate_aligned(_Alignof(HashStream), sizeof *stream);
    if (!stream) return NULL;
    XXH3_INITSTATE(&stream->state);
    XXH3_128bits_reset(&stream->state);
    return stream;
}

void hash_stream_add(HashStream *stream, const void *data, size_t size) {
    XXH3_128bits_update(&stream->state, data, size);
}

Hash hash_stream_result(const HashStream *stream) {
    XXH128_hash_t hash = XXH3_128bits_digest(&stream->state);
    return (Hash){hash.low64, hash.high64};
}

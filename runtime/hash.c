// The one place where xxHash is compiled into the driver.
#include "runtime/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

Hash hash_of(const void *data, size_t size) {
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits(data, size));
    Hash hash;
    memcpy(hash.bytes, canonical.digest, sizeof hash.bytes);
    return hash;
}

void hash_add(Hash *hash, const void *data, size_t size) {
    Hash pair[] = {*hash, hash_of(data, size)};
    *hash = hash_of(pair, sizeof pair);
}

// The disk cache: bytes under a key. Any failure is a miss. docs/cache.md describes it.
#pragma once

#include "compiler/protocol.h"
#include "runtime/hash.h"

bool cache_enabled(void);

// The caller deallocates the data, which is NULL on a miss.
ByteSpan cache_load(Hash key);
void cache_store(Hash key, ByteSpan content);

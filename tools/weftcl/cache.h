// Describes the state of the kernel cache, for both `weftcl cache` and `weftcl doctor`.
#pragma once

#include "runtime/compiler_client/cache.h"

void print_cache(const CacheSummary *cache);

// Why no new entry can be kept, or NULL.
const char *cache_obstacle(const CacheSummary *cache);

// The cache's folder, or the nearest one above it that exists.
const char *cache_nearest_folder(const CacheSummary *cache);

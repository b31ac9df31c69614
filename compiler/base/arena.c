// The arena hands out pieces of large chunks, and frees them all at once. Lists and maps grow by taking a larger array
// from the arena and leaving the old one behind. The map uses open addressing with linear probing.
#include "compiler/base/arena.h"
#include "compiler/base/heap.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct Chunk {
    struct Chunk *previous;
    max_align_t bytes[];
} Chunk;

enum { CHUNK_SIZE = 64 << 10 };

void *arena_allocate(Arena *arena, size_t size) {
    size = (size + alignof(max_align_t)) & -alignof(max_align_t);
    if (size > (size_t)(arena->end - arena->next)) {
        size_t room = size > CHUNK_SIZE ? size : CHUNK_SIZE;
        Chunk *chunk = heap_array(1, sizeof *chunk + room);
        chunk->previous = arena->chunks;
        *arena = (Arena){chunk, (char *)chunk->bytes, (char *)chunk->bytes + room};
    }
    arena->next += size;
    return arena->next - size;
}

void arena_free(Arena *arena) {
    for (Chunk *chunk = arena->chunks, *previous; chunk; chunk = previous) {
        previous = chunk->previous;
        free(chunk);
    }
    *arena = (Arena){0};
}

void list_add(Arena *arena, List *list, void *item) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 2;
        void **items = ALLOCATE(arena, void *, list->capacity);
        for (unsigned i = 0; i < list->count; i++) items[i] = list->items[i];
        list->items = items;
    }
    list->items[list->count++] = item;
}

bool list_has(const List *list, const void *item) {
    for (unsigned i = 0; i < list->count; i++)
        if (list->items[i] == item) return true;
    return false;
}

typedef struct MapEntry {
    const void *key;
    void *value;
} MapEntry;

static MapEntry *find_entry(const Map *map, const void *key) {
    for (uint64_t at = (uintptr_t)key * 0x9e3779b97f4a7c15 >> 32;; at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (entry->key == key || !entry->key) return entry;
    }
}

void *map_get(const Map *map, const void *key) { return map->count ? find_entry(map, key)->value : NULL; }

void map_set(Arena *arena, Map *map, const void *key, void *value) {
    if (2 * map->count >= map->capacity) {
        Map old = *map;
        map->capacity = old.capacity ? 4 * old.capacity : 16;
        map->entries = ALLOCATE(arena, MapEntry, map->capacity);
        for (unsigned i = 0; i < old.capacity; i++)
            if (old.entries[i].key) *find_entry(map, old.entries[i].key) = old.entries[i];
    }
    MapEntry *entry = find_entry(map, key);
    map->count += !entry->key;
    *entry = (MapEntry){key, value};
}

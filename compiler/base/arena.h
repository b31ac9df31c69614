// An arena allocator for memory that lives as long as one kernel's compilation, and the list and the hash map that the
// passes keep in it.
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Arena {
    struct Chunk *chunks;
    char *next, *end;
} Arena;

// Returns zeroed memory. Running out of memory ends the process, which the server reports as a failed build.
void *arena_allocate(Arena *arena, size_t size);
void arena_free(Arena *arena);
#define ALLOCATE(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))

// A growing array of pointers. All zeros is an empty list.
typedef struct List {
    void **items;
    unsigned count, capacity;
} List;

void list_add(Arena *arena, List *list, void *item);
bool list_has(const List *list, const void *item);
static inline void *list_pop(List *list) {
    assert(list->count > 0);
    return list->items[--list->count];
}

// Loops over a list, including the items that the loop's body adds. No item may be null. The body can read the item's
// position as ITEM_index.
#define FOR_EACH(type, item, list)                                                                                     \
    for (unsigned item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                                     \
        for (type item; item##_index < (list).count && (item = (list).items[item##_index]); item##_index++)

// A hash map from pointers to pointers. All zeros is an empty map, and an absent key gives null. No key may be null.
typedef struct Map {
    struct MapEntry *entries;
    unsigned count, capacity;
} Map;

void *map_get(const Map *map, const void *key);
void map_set(Arena *arena, Map *map, const void *key, void *value);

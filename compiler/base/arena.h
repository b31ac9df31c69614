// Memory that lives as long as one compilation, and the two containers that the passes keep in it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Arena {
    struct Chunk *chunks;
    char *next, *end;
} Arena;

// Zeroed. Running out of memory ends the process, which the server reports as a failed build.
void *arena_allocate(Arena *arena, size_t size);
void arena_free(Arena *arena);
#define ALLOCATE(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))

typedef struct List {
    void **items;
    unsigned count, capacity;
} List;

void list_add(Arena *arena, List *list, void *item);
bool list_has(const List *list, const void *item);
static inline void *list_pop(List *list) { return list->items[--list->count]; }

// Also visits the items that are added on the way. Items are never null.
#define FOR_EACH(type, item, list)                                                                                     \
    for (unsigned item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                                     \
        for (type item; item##_index < (list).count && (item = (list).items[item##_index]); item##_index++)

// From pointers to pointers. An absent key gives null.
typedef struct Map {
    struct MapEntry *entries;
    unsigned count, capacity;
} Map;

void *map_get(const Map *map, const void *key);
void map_set(Arena *arena, Map *map, const void *key, void *value);

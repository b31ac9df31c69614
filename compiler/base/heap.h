// Allocation for memory that is never freed, because the process ends after one request. No function here returns null:
// running out of memory ends the process.
#pragma once

#include <stddef.h>

// The exit status by which the server knows that a worker ran out of memory.
enum { EXIT_OUT_OF_MEMORY = 3 };

_Noreturn void exit_out_of_memory(void);

// Returns zeroed memory.
void *heap_array(size_t count, size_t size);
// Copies up to `length` characters into a new string.
char *heap_text(const char *text, size_t length);
__attribute__((format(printf, 1, 2))) char *heap_format(const char *format, ...);

// Makes room for one more item in an array that only ever grows through this function.
void *heap_grow(void *items, size_t count, size_t size);
#define APPEND(items, count, ...)                                                                                      \
    ((items) = (__typeof__(items))heap_grow((void *)(items), count, sizeof(__typeof__(*(items)))),                     \
     (items)[(count)++] = (__VA_ARGS__))

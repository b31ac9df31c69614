// Wraps the C library's allocation functions, and exits with EXIT_OUT_OF_MEMORY when one fails.
#include "compiler/base/heap.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void exit_out_of_memory(void) { _Exit(EXIT_OUT_OF_MEMORY); }

static void *checked(void *block) {
    if (!block) exit_out_of_memory();
    return block;
}

void *heap_array(size_t count, size_t size) { return checked(calloc(count ? count : 1, size)); }

char *heap_text(const char *text, size_t length) { return checked(strndup(length ? text : "", length)); }

char *heap_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

// No capacity is stored: it is always the count rounded up to a power of two.
void *heap_grow(void *items, size_t count, size_t size) {
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? checked(reallocarray(items, count ? 2 * count : 1, size)) : items;
}

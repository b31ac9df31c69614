// Fuzzes the formatter behind a kernel's printf. An input is the format, a NUL, and for each value a byte for its type
// and then its bytes.
#include "device/services/printf.h"
#include "contracts/printf_values.h"
#include "device/machine/limits.h"
#include "tests/system/fuzz/harness/fuzz_target.h"

enum { MOST_VALUES = 16, LARGEST_VALUE = sizeof(PrintfValue) + 16 * sizeof(uint64_t) };

// The last one is the encoding of a value that printf cannot print.
static const PrintfValue elements[] = {
    {PRINTF_INTEGER, 4, 1}, {PRINTF_FLOAT, 8, 1},   {PRINTF_POINTER, 8, 1},
    {PRINTF_INTEGER, 8, 1}, {PRINTF_INTEGER, 1, 1}, {PRINTF_INTEGER, 2, 1},
    {PRINTF_FLOAT, 2, 1},   {PRINTF_FLOAT, 4, 1},   {PRINTF_INTEGER, 0, 0},
};
static const uint16_t lengths[] = {1, 2, 3, 4, 8, 16};
static size_t printed_size;

static ssize_t count_output(void *cookie, const char *bytes, size_t size) {
    (void)cookie, (void)bytes;
    printed_size += size;
    return (ssize_t)size;
}

void make_seeds(void) {
    stdout = fopencookie(NULL, "w", (cookie_io_functions_t){.write = count_output});
#define SEED(text) add_seed((ByteSpan){text, sizeof(text) - 1})
    SEED("plain text, 100%%\n");
    SEED("%-+5d %#.3e %10s %lx\0\0abcd\1abcdefgh\2abcdefgh\3abcdefgh");
    SEED("%*.*f %c %p\0\0\7\0\0\0\0\2\0\0\0\1abcdefgh\0abcd\2abcdefgh");
    SEED("%v4hhu %v2hlg %v2hf\0\x1f"
         "abcd\x10"
         "abcdefgh\x0f"
         "abcd");
}

static size_t take(ByteSpan *input, void *to, size_t size) {
    if (size > input->size) size = input->size;
    memcpy(to, input->data, size);
    *input = (ByteSpan){(const char *)input->data + size, input->size - size};
    return size;
}

// Packs the values into a block of their exact size, so that an overrun shows. Pointers are null or lead to `text`.
static void *pack_values(ByteSpan input, const char *text) {
    _Alignas(PRINTF_VALUE_ALIGNMENT) char packed[MOST_VALUES * LARGEST_VALUE + sizeof(PrintfValue)] = {0};
    char *end = packed;
    uint8_t type;
    for (int count = 0; count < MOST_VALUES && take(&input, &type, 1); count++) {
        PrintfValue *value = (PrintfValue *)end;
        *value = elements[type % COUNT_OF(elements)];
        value->element_count *= lengths[type / COUNT_OF(elements) % COUNT_OF(lengths)];
        take(&input, value + 1, (size_t)value->element_size * value->element_count);
        uintptr_t *pointers = (uintptr_t *)(value + 1);
        for (int i = 0; value->kind == PRINTF_POINTER && i < value->element_count; i++)
            if (pointers[i]) pointers[i] = (uintptr_t)text;
        end += printf_value_stride(*value);
    }
    return duplicate(packed, end - packed + sizeof(PrintfValue));
}

void try_input(ByteSpan input) {
    char *format = strndup(input.data, input.size);
    size_t length = strlen(format), skipped = length + (length < input.size);
    void *values = pack_values((ByteSpan){(const char *)input.data + skipped, input.size - skipped}, format);
    PrintfOutput output;
    printed_size = 0;
    printf_begin(&output, false);
    int result = output.services.print(&(WeftLaunch){.services = &output.services}, format, values);
    printf_end(&output);

    CHECK(result == 0 || result == -1);
    CHECK(output.size <= LIMIT_PRINTF_BUFFER ? printed_size == output.size : !printed_size && result == -1);
    CHECK(strchr(format, '%') || (result == 0 && printed_size == length));
    deallocate(values);
    free(format);
}
